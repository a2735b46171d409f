import type { Feature } from '../shell/index.ts';

export const sso: Feature = {
  routes: [
    { path: '/sso/$id', public: true, load: async () => (await import('./org-link-page.tsx')).OrgLinkPage },
    {
      path: '/sso/callback/$id',
      public: true,
      load: async () => (await import('./callback-page.tsx')).CallbackPage,
    },
  ],
};
