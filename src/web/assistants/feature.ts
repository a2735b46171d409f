import { Sparkles } from 'lucide-react';
import type { Feature } from '../shell/index.ts';

export const assistants: Feature = {
  routes: [
    { path: '/assistants/$id', load: async () => (await import('./assistant-page.tsx')).AssistantPage },
  ],
  commands: [
    {
      label: 'Manage assistants',
      icon: Sparkles,
      keywords: ['skills', 'mcp', 'prompt'],
      needsModel: true,
      run: (go) => go('/settings/assistants'),
    },
  ],
};
