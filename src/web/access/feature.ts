import type { Feature } from '../shell/index.ts';

export const access: Feature = {
  routes: [{ path: '/join', public: true, load: async () => (await import('./join-page.tsx')).JoinPage }],
};
