import { Route } from 'lucide-react';
import type { Feature } from '../shell/index.ts';

export const missions: Feature = {
  routes: [
    { path: '/missions', load: async () => (await import('./missions-page.tsx')).MissionsPage },
    { path: '/missions/$id', load: async () => (await import('./mission-page.tsx')).MissionPage },
  ],
  commands: [
    {
      label: 'New mission',
      icon: Route,
      keywords: ['plan', 'tasks', 'objective'],
      run: async () => (await import('./editing/new-mission.tsx')).newMission(),
    },
  ],
};
