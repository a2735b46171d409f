import type { Feature } from '../shell/index.ts';

export const inbox: Feature = {
  routes: [{ path: '/inbox', load: async () => (await import('./inbox-page.tsx')).InboxPage }],
};
