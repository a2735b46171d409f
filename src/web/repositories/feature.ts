import { FolderGit2 } from 'lucide-react';
import type { Feature } from '../shell/index.ts';

export const repositories: Feature = {
  routes: [
    { path: '/workspaces', load: async () => (await import('./workspaces-page.tsx')).WorkspacesPage },
    { path: '/workspaces/$id', load: async () => (await import('./workspace-page.tsx')).WorkspacePage },
    { path: '/workspaces/$id/why', load: async () => (await import('../why/why-page.tsx')).WhyPage },
  ],
  commands: [
    {
      label: 'Add a workspace',
      icon: FolderGit2,
      keywords: ['new', 'repository', 'git'],
      run: async () => (await import('./add-dialog.tsx')).addWorkspace(),
    },
  ],
};
