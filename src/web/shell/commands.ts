import { useLocation } from '@tanstack/react-router';
import { use } from 'react';
import { useMe } from '../api/index.ts';
import { useAssistantsAvailable } from '../assistant/index.ts';
import { chooseTheme, THEME_CHOICES } from '../ui/index.ts';
import { useCreate } from './creating.ts';
import { type Command, Features } from './feature.ts';
import { useSections } from './sections.ts';

/** All that the palette can do. What it creates goes in the folder on screen, or else in one's own. */
export function useCommands(): Command[] {
  const features = use(Features);
  const me = useMe();
  const sections = useSections();
  const hasModel = useAssistantsAvailable();
  const openFolderId = useLocation({ select: ({ pathname }) => /^\/folders\/(\w+)/.exec(pathname)?.[1] });
  const create = useCreate(openFolderId ?? me.homeFolderId);
  const creators = features.flatMap((feature) => feature.creators ?? []);
  const commands = features
    .flatMap((feature) => feature.commands ?? [])
    .filter(({ needsModel }) => hasModel || !needsModel);
  return [
    ...creators.map(
      (creator): Command => ({
        label: `New ${creator.label.toLowerCase()}`,
        icon: creator.icon,
        keywords: ['create'],
        run: () => create(creator),
      }),
    ),
    ...commands.filter(({ adminOnly }) => !adminOnly || me.role === 'admin'),
    ...sections.map(
      ({ label, icon, href }): Command => ({ label: `Go to ${label}`, icon, run: (go) => go(href) }),
    ),
    ...THEME_CHOICES.map(
      ({ label, icon, value }): Command => ({
        label: `Use the ${label.toLowerCase()} theme`,
        icon,
        keywords: ['mode', 'appearance'],
        run: () => chooseTheme(value),
      }),
    ),
  ];
}
