import { Link } from '@tanstack/react-router';
import type { ReactElement, ReactNode } from 'react';
import type { RunSummary } from '../../common/operations/runs.ts';
import { isLive, LIVE_STATES, RUN_STATES } from '../../common/runs/states.ts';
import { api, useApi, usePagedApi } from '../api/index.ts';
import { hrefOf } from '../shell/index.ts';
import { Avatar, Loaded, LoadMore, RelativeTime } from '../ui/index.ts';
import styles from './run-list.module.css';
import { LineCounts, RunStateIcon } from './run-state.tsx';

/** New runs have no socket to announce them, so lists ask again, while the page is visible. */
const LIVE = { refetchInterval: 2000 };
const ENDED_STATES = RUN_STATES.filter((state) => !isLive(state));

interface RunListProps {
  workspaceId?: string;
  /** Shown while there are no runs. */
  empty: ReactNode;
}

/** Runs in three groups: Needs you, Working and Finished. */
export function RunList({ workspaceId, empty }: RunListProps): ReactElement {
  const live = useApi(api.runs.list, { workspaceId, states: [...LIVE_STATES], limit: 500 }, LIVE);
  const ended = usePagedApi(api.runs.list, { workspaceId, states: ENDED_STATES, limit: 30 }, LIVE);
  const groupsOf = (liveRuns: RunSummary[], endedRuns: RunSummary[]): ReactNode => {
    // The two answers are from different moments, so a run that has just ended can be in both.
    const runs = [...new Map([...liveRuns, ...endedRuns].map((run) => [run.id, run])).values()];
    if (runs.length === 0) return empty;
    return (
      <div className={styles.groups}>
        {GROUPS.map((title) => (
          <Group
            key={title}
            title={title}
            runs={runs.filter((run) => groupOf(run) === title)}
            namesWorkspace={!workspaceId}
          />
        ))}
        <LoadMore query={ended} />
      </div>
    );
  };
  return (
    <Loaded query={live}>
      {({ items }) => <Loaded query={ended}>{(endedRuns) => groupsOf(items, endedRuns)}</Loaded>}
    </Loaded>
  );
}

const GROUPS = ['Needs you', 'Working', 'Finished'] as const;

function groupOf(run: RunSummary): (typeof GROUPS)[number] {
  if (run.state === 'needs-attention' || run.unpublished) return 'Needs you';
  return isLive(run.state) ? 'Working' : 'Finished';
}

interface GroupProps {
  title: (typeof GROUPS)[number];
  runs: RunSummary[];
  namesWorkspace: boolean;
}

function Group({ title, runs, namesWorkspace }: GroupProps): ReactNode {
  if (runs.length === 0) return null;
  return (
    <section aria-label={title}>
      <h2 className={styles.heading}>
        {title}
        {title !== 'Finished' && <span>{runs.length}</span>}
      </h2>
      <ul className={styles.rows}>
        {runs.map((run) => (
          <li key={run.id}>
            <Link to={hrefOf(run)} className={styles.row}>
              <RunStateIcon run={run} />
              <span className={styles.text}>
                <span className={styles.title}>{run.name}</span>
                <span className={styles.facts}>
                  {[namesWorkspace && run.workspace.name, run.agent.name, run.problem?.message]
                    .filter(Boolean)
                    .join(' · ')}
                </span>
              </span>
              {run.stats && <LineCounts {...run.stats} />}
              <Avatar person={run.owner} size={20} labelled />
              <RelativeTime at={run.endedAt ?? run.createdAt} />
            </Link>
          </li>
        ))}
      </ul>
    </section>
  );
}
