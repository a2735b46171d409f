import {
  Bot,
  CalendarClock,
  ClipboardList,
  Database,
  FileText,
  Folder,
  FolderGit2,
  LayoutDashboard,
  type LucideIcon,
  MessageSquare,
  NotebookText,
  Route,
  Sparkles,
  SquareTerminal,
  Table2,
} from 'lucide-react';
import type { ReactElement } from 'react';
import type { ResourceType } from '../../common/access/actions.ts';
import type { Resource } from '../../common/operations/resources.ts';
import type { ResourceRef } from './feature.ts';

export interface Place {
  label: string;
  href: string;
}

interface TypeView {
  label: string;
  icon: LucideIcon;
  /** The page that lists things of this type. */
  section: Place;
  /** Where each has a page of its own, the path before its id. */
  base?: string;
}

const library: Place = { label: 'Library', href: '/library' };

export const TYPE_VIEWS: Record<ResourceType, TypeView> = {
  folder: { label: 'Folder', icon: Folder, section: library, base: '/folders' },
  notebook: { label: 'Notebook', icon: NotebookText, section: library, base: '/notebooks' },
  dashboard: { label: 'Dashboard', icon: LayoutDashboard, section: library, base: '/dashboards' },
  document: { label: 'Document', icon: FileText, section: library, base: '/documents' },
  table: { label: 'Table', icon: Table2, section: library, base: '/tables' },
  connector: {
    label: 'Connector',
    icon: Database,
    section: { label: 'Connectors', href: '/connectors' },
    base: '/connectors',
  },
  workspace: {
    label: 'Workspace',
    icon: FolderGit2,
    section: { label: 'Workspaces', href: '/workspaces' },
    base: '/workspaces',
  },
  agent: { label: 'Agent', icon: Bot, section: { label: 'Agents', href: '/agents' } },
  run: { label: 'Run', icon: SquareTerminal, section: { label: 'Runs', href: '/runs' }, base: '/runs' },
  mission: {
    label: 'Mission',
    icon: Route,
    section: { label: 'Missions', href: '/missions' },
    base: '/missions',
  },
  schedule: {
    label: 'Schedule',
    icon: CalendarClock,
    section: { label: 'Schedules', href: '/schedules' },
    base: '/schedules',
  },
  task: {
    label: 'Saved task',
    icon: ClipboardList,
    section: { label: 'Workspaces', href: '/workspaces' },
    base: '/tasks',
  },
  assistant: {
    label: 'Assistant',
    icon: Sparkles,
    section: { label: 'Assistants', href: '/settings/assistants' },
    base: '/assistants',
  },
  chat: { label: 'Chat', icon: MessageSquare, section: { label: 'Chats', href: '/chats' }, base: '/chats' },
};

export function hrefOf({ id, type }: ResourceRef): string {
  const { base, section } = TYPE_VIEWS[type];
  return base ? `${base}/${id}` : section.href;
}

export function nameOf(resource: Resource, myId: string): string {
  return resource.isHome && resource.owner.id === myId ? 'My folder' : resource.name;
}

export function ResourceIcon({ type }: { type: ResourceType }): ReactElement {
  const Icon = TYPE_VIEWS[type].icon;
  return <Icon />;
}
