import { Plug } from 'lucide-react';
import { CONSENT_PATH } from '../../common/mcp/paths.ts';
import type { Feature } from '../shell/index.ts';

export const mcp: Feature = {
  routes: [
    { path: CONSENT_PATH, public: true, load: async () => (await import('./consent-page.tsx')).ConsentPage },
  ],
  commands: [
    {
      label: 'Connect an MCP client',
      icon: Plug,
      keywords: ['claude', 'cursor', 'apps', 'oauth'],
      run: (go) => go('/settings/mcp'),
    },
  ],
};
