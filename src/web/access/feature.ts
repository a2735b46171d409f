import type { Feature } from '../shell/index.ts';

const load = async (): Promise<typeof import('./entry-pages.tsx').EntryPage> =>
  (await import('./entry-pages.tsx')).EntryPage;

export const access: Feature = {
  routes: [
    ...['/join', '/register', '/forgot-password', '/reset-password', '/enter'].map((path) => ({
      path,
      public: true,
      load,
    })),
    ...['/prove-address', '/cli-login'].map((path) => ({ path, load })),
  ],
};
