import { LayoutDashboard } from 'lucide-react';
import { api, prefetchApi } from '../api/index.ts';
import type { Feature } from '../shell/index.ts';

export const dashboards: Feature = {
  routes: [
    {
      path: '/dashboards/$id',
      load: async () => (await import('./dashboard-page.tsx')).DashboardPage,
      prefetch(id) {
        prefetchApi(api.resources.get, { id });
        prefetchApi(api.dashboards.get, { id });
      },
    },
  ],
  creators: [
    {
      label: 'Dashboard',
      icon: LayoutDashboard,
      create: (folderId) => api.dashboards.create({ name: 'Untitled dashboard', folderId }),
    },
  ],
};
