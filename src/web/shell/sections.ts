import {
  Bot,
  CalendarClock,
  Container,
  Database,
  FolderGit2,
  Inbox,
  Library,
  type LucideIcon,
  MessageSquare,
  Route,
  Settings,
  SquareTerminal,
} from 'lucide-react';
import { useAssistantsAvailable } from '../assistant/index.ts';
import type { Place } from './resource-types.tsx';

export interface SidebarSection extends Place {
  icon: LucideIcon;
  /** Other paths that count as being in this section. */
  alsoAt?: string[];
  /** Shown only while assistants are available. */
  needsModel?: true;
}

const SECTIONS: readonly SidebarSection[] = [
  { label: 'Inbox', href: '/inbox', icon: Inbox },
  { label: 'Library', href: '/library', icon: Library, alsoAt: ['/folders', '/notebooks', '/documents'] },
  { label: 'Chats', href: '/chats', icon: MessageSquare, needsModel: true },
  { label: 'Runs', href: '/runs', icon: SquareTerminal },
  { label: 'Missions', href: '/missions', icon: Route },
  { label: 'Schedules', href: '/schedules', icon: CalendarClock },
  { label: 'Workspaces', href: '/workspaces', icon: FolderGit2 },
  { label: 'Agents', href: '/agents', icon: Bot },
  { label: 'Connectors', href: '/connectors', icon: Database },
  { label: 'Environment', href: '/environment', icon: Container },
  { label: 'Settings', href: '/settings', icon: Settings, alsoAt: ['/assistants'] },
];

export function useSections(): SidebarSection[] {
  const hasModel = useAssistantsAvailable();
  return SECTIONS.filter(({ needsModel }) => hasModel || !needsModel);
}
