import type { Feature } from '../shell/index.ts';

export const queries: Feature = {
  routes: [
    { path: '/tables/$id', load: async () => (await import('./tables/table-page.tsx')).TablePage },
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
