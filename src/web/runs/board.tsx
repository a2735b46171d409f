import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import type { RunSummary } from '../../common/operations/runs.ts';
import { BOARD_COLUMNS, type BoardColumn } from '../../common/runs/board.ts';
import { api, invalidate, usePagedApi, useSignal } from '../api/index.ts';
import { ErrorState, LoadMore, SkeletonRows } from '../ui/index.ts';
import styles from './board.module.css';
import { RunCard } from './run-card.tsx';

export interface BoardFilter {
  workspaceId?: string;
  mine?: boolean;
  archived?: boolean;
}

const PAGE_SIZE = 50;

const COLUMNS: Record<BoardColumn, { title: string; whenEmpty: string }> = {
  'needs-you': { title: 'Needs you', whenEmpty: 'Nothing is waiting for you' },
  working: { title: 'Working', whenEmpty: 'No agent is at work' },
  finished: { title: 'Finished', whenEmpty: 'Nothing has finished yet' },
};

type ColumnQuery = UseInfiniteQueryResult<RunSummary[]>;

function useColumn(column: BoardColumn, filter: BoardFilter): ColumnQuery {
  return usePagedApi(api.board.list, { column, ...filter, limit: PAGE_SIZE }, { keepPrevious: true });
}

interface BoardProps extends BoardFilter {
  /** Shown while there are no runs. */
  empty: ReactNode;
  /** Shown while there are some. */
  above?: ReactNode;
}

/** Runs in three columns, which stack where there is no room. */
export function Board({ empty, above, ...filter }: BoardProps): ReactNode {
  useSignal('/board', () => invalidate(api.board.list));
  const queries = {
    'needs-you': useColumn('needs-you', filter),
    working: useColumn('working', filter),
    finished: useColumn('finished', filter),
  };
  const pending = Object.values(queries).filter((query) => query.data === undefined);
  const error = pending.find((query) => query.error)?.error;
  if (error) return <ErrorState error={error} onRetry={() => invalidate(api.board.list)} />;
  if (pending.length > 0) return <SkeletonRows />;
  if (Object.values(queries).every((query) => query.data?.length === 0)) return empty;

  return (
    <div className={styles.board}>
      {above}
      <div className={styles.columns}>
        {(filter.archived ? (['finished'] as const) : BOARD_COLUMNS).map((column) => (
          <Column key={column} column={column} query={queries[column]} filter={filter} />
        ))}
      </div>
    </div>
  );
}

interface ColumnProps {
  column: BoardColumn;
  query: ColumnQuery;
  filter: BoardFilter;
}

function Column({ column, query, filter }: ColumnProps): ReactElement {
  const runs = query.data ?? [];
  const title = filter.archived ? 'Archived' : COLUMNS[column].title;
  return (
    <section className={styles.column} data-column={column} aria-label={title}>
      <h2 className={styles.heading}>
        {title}
        {runs.length > 0 && <span>{`${runs.length}${query.hasNextPage ? '+' : ''}`}</span>}
      </h2>
      {runs.length === 0 ? (
        <p className={styles.nothing}>{COLUMNS[column].whenEmpty}</p>
      ) : (
        <ul className={styles.cards}>
          {runs.map((run) => (
            <li key={run.id}>
              <RunCard run={run} namesWorkspace={!filter.workspaceId} />
            </li>
          ))}
        </ul>
      )}
      <LoadMore query={query} />
    </section>
  );
}
