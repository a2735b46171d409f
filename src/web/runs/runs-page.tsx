import { Link } from '@tanstack/react-router';
import { Archive, ListFilter, Play, SquareTerminal } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { PushOffer } from '../inbox/index.ts';
import { Button, EmptyState, Page } from '../ui/index.ts';
import styles from './board.module.css';
import { Board, type BoardFilter } from './board.tsx';
import { BoardFilters, useBoardFilter } from './board-filters.tsx';
import { launchRun, useLaunchableWorkspaces } from './launch-dialog.tsx';

export function RunsPage(): ReactElement {
  const filter = useBoardFilter();
  const workspaces = useLaunchableWorkspaces().data;
  const workspaceId = workspaces?.find(({ id }) => id === filter.workspaceId)?.id;
  const launch = Boolean(workspaces?.length) && (
    <Button variant="primary" icon={Play} onClick={() => launchRun({ workspaceId })}>
      Launch a run
    </Button>
  );
  const setUp = (
    <Button variant={launch ? undefined : 'primary'} asChild>
      <Link to="/start">Get started</Link>
    </Button>
  );
  return (
    <Page title="Runs" layout="fill" actions={launch} banner={<BoardFilters filter={filter} />}>
      <div className={styles.page}>
        <Board
          {...filter}
          above={<PushOffer />}
          empty={
            <NoRuns
              filter={filter}
              start={
                <>
                  {launch}
                  {setUp}
                </>
              }
            />
          }
        />
      </div>
    </Page>
  );
}

function NoRuns({ filter, start }: { filter: BoardFilter; start: ReactNode }): ReactElement {
  if (Object.values(filter).some(Boolean)) {
    return (
      <EmptyState
        icon={filter.archived ? Archive : ListFilter}
        title={filter.archived ? 'No archived runs' : 'No runs match'}
        description={filter.archived && 'Archive a finished run from its menu to take it off the board.'}
      >
        <Button asChild>
          <Link to="/runs">Show all runs</Link>
        </Button>
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={SquareTerminal}
      title="No runs yet"
      description="A run gives an agent a task, a sandbox and its own branch of a workspace's repository."
    >
      {start}
    </EmptyState>
  );
}
