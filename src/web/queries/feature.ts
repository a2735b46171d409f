import type { Feature } from '../shell/index.ts';

export const queries: Feature = {
  routes: [
    {
      path: '/connectors',
      load: async () => (await import('./connectors/connectors-page.tsx')).ConnectorsPage,
    },
    {
      path: '/connectors/$id',
      load: async () => (await import('./connectors/connector-page.tsx')).ConnectorPage,
    },
  ],
};
