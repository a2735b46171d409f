import type { Feature, FeatureRoute } from '../shell/index.ts';

const load: FeatureRoute['load'] = async () => (await import('./environment-page.tsx')).EnvironmentPage;

export const environment: Feature = {
  routes: [
    { path: '/environment', load },
    { path: '/environment/$id', load },
  ],
};
