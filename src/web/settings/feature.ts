import { KeyRound, UserPlus } from 'lucide-react';
import type { Feature, FeatureRoute } from '../shell/index.ts';

const load: FeatureRoute['load'] = async () => (await import('./settings-page.tsx')).SettingsPage;

export const settings: Feature = {
  routes: [
    { path: '/settings', load },
    { path: '/settings/$id', load },
  ],
  commands: [
    {
      label: 'Invite people',
      icon: UserPlus,
      keywords: ['members'],
      adminOnly: true,
      run: (go) => go('/settings/members'),
    },
    {
      label: 'Manage personal tokens',
      icon: KeyRound,
      keywords: ['api', 'cli'],
      run: (go) => go('/settings/tokens'),
    },
  ],
};
