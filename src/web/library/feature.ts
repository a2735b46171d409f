import { Sparkles, Trash2 } from 'lucide-react';
import type { Feature } from '../shell/index.ts';

export const library: Feature = {
  routes: [
    { path: '/library', load: async () => (await import('./library-page.tsx')).LibraryPage },
    { path: '/folders/$id', load: async () => (await import('./folder-page.tsx')).FolderPage },
  ],
  commands: [
    {
      label: 'Open the trash',
      icon: Trash2,
      keywords: ['restore', 'deleted'],
      run: (go) => go('/library?view=trash'),
    },
    {
      label: 'Try the sample',
      icon: Sparkles,
      keywords: ['add', 'example', 'guide'],
      run: (go) => go('/library?view=welcome'),
    },
  ],
};
