import { Link } from '@tanstack/react-router';
import { FolderGit2, Play, Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { api, usePagedApi } from '../api/index.ts';
import { launchRun } from '../runs/index.ts';
import { hrefOf, OWNER_COLUMN, ResourceMenuItems, ResourceTable } from '../shell/index.ts';
import {
  Badge,
  Button,
  type Column,
  EmptyState,
  Item,
  MenuItem,
  MenuSeparator,
  Page,
  RelativeTime,
} from '../ui/index.ts';
import { addWorkspace } from './add-dialog.tsx';

const COLUMNS: Column<Workspace>[] = [
  {
    header: 'Name',
    cell: (workspace) => (
      <Item
        leading={<FolderGit2 />}
        title={<Link to={hrefOf(workspace)}>{workspace.name}</Link>}
        description={workspace.remoteUrl}
      />
    ),
  },
  { header: 'Base branch', width: 130, cell: baseOf },
  OWNER_COLUMN,
  {
    header: 'Updated',
    width: 110,
    secondary: true,
    cell: ({ updatedAt }) => <RelativeTime at={updatedAt} />,
  },
];

export function WorkspacesPage(): ReactElement {
  const workspaces = usePagedApi(api.workspaces.list, {}, { refetchInterval: 5000 });
  const add = (
    <Button variant="primary" icon={Plus} onClick={addWorkspace}>
      Add workspace
    </Button>
  );
  return (
    <Page title="Workspaces" actions={add}>
      <ResourceTable
        label="Workspaces"
        query={workspaces}
        columns={COLUMNS}
        menuItems={menuItemsOf}
        empty={
          <EmptyState
            icon={FolderGit2}
            title="No workspaces yet"
            description="A workspace is a git repository that agents work on, each run on a branch of its own."
          >
            {add}
          </EmptyState>
        }
      />
    </Page>
  );
}

function baseOf(workspace: Workspace): ReactElement {
  if (workspace.state === 'importing') return <Badge tone="accent">Importing</Badge>;
  if (workspace.state === 'failed') return <Badge tone="danger">Import failed</Badge>;
  return workspace.empty ? <Badge>Empty</Badge> : <code>{workspace.baseBranch}</code>;
}

function menuItemsOf(workspace: Workspace): ReactElement {
  return (
    <>
      {workspace.actions.includes('launch') && !workspace.empty && (
        <MenuItem icon={Play} onSelect={() => launchRun({ workspaceId: workspace.id })}>
          Launch a run…
        </MenuItem>
      )}
      <MenuSeparator />
      <ResourceMenuItems resource={workspace} />
    </>
  );
}
