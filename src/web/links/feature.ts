import { EMBED_PATH, PAGE_PATH } from '../../common/links/paths.ts';
import type { Feature } from '../shell/index.ts';

export const links: Feature = {
  routes: [
    { path: PAGE_PATH, public: true, load: async () => (await import('./public-page.tsx')).PublicPage },
    { path: EMBED_PATH, public: true, load: async () => (await import('./embed-page.tsx')).EmbedPage },
  ],
};
