import {
  Bot,
  Database,
  FolderGit2,
  Inbox,
  Library,
  type LucideIcon,
  Settings,
  SquareTerminal,
} from 'lucide-react';
import type { Place } from './resource-types.tsx';

export interface SidebarSection extends Place {
  icon: LucideIcon;
  /** Other paths that count as being in this section. */
  alsoAt?: string[];
}

export const SECTIONS: readonly SidebarSection[] = [
  { label: 'Inbox', href: '/inbox', icon: Inbox },
  { label: 'Library', href: '/library', icon: Library, alsoAt: ['/folders', '/notebooks', '/documents'] },
  { label: 'Runs', href: '/runs', icon: SquareTerminal },
  { label: 'Workspaces', href: '/workspaces', icon: FolderGit2 },
  { label: 'Agents', href: '/agents', icon: Bot },
  { label: 'Connectors', href: '/connectors', icon: Database },
  { label: 'Settings', href: '/settings', icon: Settings },
];
