import type { Feature } from '../shell/index.ts';

export const apiDocs: Feature = {
  routes: [{ path: '/docs', public: true, load: async () => (await import('./docs-page.tsx')).DocsPage }],
};
