import type { Feature } from '../shell/index.ts';

export const schedules: Feature = {
  routes: [
    { path: '/schedules', load: async () => (await import('./schedules-page.tsx')).SchedulesPage },
    { path: '/schedules/$id', load: async () => (await import('./schedule-page.tsx')).SchedulePage },
    { path: '/tasks/$id', load: async () => (await import('./saved-tasks.tsx')).SavedTaskPage },
  ],
};
