import { Bot, Play } from 'lucide-react';
import type { Feature } from '../shell/index.ts';

export const runs: Feature = {
  routes: [
    { path: '/runs', load: async () => (await import('./runs-page.tsx')).RunsPage },
    { path: '/runs/$id', load: async () => (await import('./run-page.tsx')).RunPage },
    { path: '/agents', load: async () => (await import('./agents-page.tsx')).AgentsPage },
    {
      path: '/agents/setup/$id',
      load: async () => (await import('./agent-setup/setup-page.tsx')).AgentSetupPage,
    },
    { path: '/start', load: async () => (await import('./agent-setup/start-page.tsx')).StartPage },
  ],
  commands: [
    {
      label: 'Launch a run',
      icon: Play,
      keywords: ['new', 'agent', 'task'],
      run: async () => (await import('./launch-dialog.tsx')).launchRun(),
    },
    {
      label: 'New agent',
      icon: Bot,
      run: async () => (await import('./agent-dialog.tsx')).editAgent(),
    },
  ],
};
