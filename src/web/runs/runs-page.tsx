import { Link } from '@tanstack/react-router';
import { Play, SquareTerminal } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button, EmptyState, Page } from '../ui/index.ts';
import { launchRun, useLaunchableWorkspaces } from './launch-dialog.tsx';
import { RunList } from './run-list.tsx';

export function RunsPage(): ReactElement {
  const workspaces = useLaunchableWorkspaces();
  const launch = Boolean(workspaces.data?.length) && (
    <Button variant="primary" icon={Play} onClick={() => launchRun()}>
      Launch a run
    </Button>
  );
  const empty = (
    <EmptyState
      icon={SquareTerminal}
      title="No runs yet"
      description="A run gives an agent a task, a sandbox and its own branch of a workspace's repository."
    >
      {workspaces.data?.length === 0 ? (
        <Button variant="primary" asChild>
          <Link to="/workspaces">Set up a workspace</Link>
        </Button>
      ) : (
        launch
      )}
    </EmptyState>
  );
  return (
    <Page title="Runs" actions={launch}>
      <RunList empty={empty} />
    </Page>
  );
}
