// Which runs are in each column of a member's board.
import { type RawBuilder, type SqlBool, sql } from 'kysely';
import { boardOperations } from '../../../common/operations/board.ts';
import type { BoardColumn } from '../../../common/runs/board.ts';
import { LIVE_STATES } from '../../../common/runs/states.ts';
import { permits, type Viewer } from '../../access/index.ts';
import {
  type Db,
  type Handler,
  implement,
  MEMBER,
  newestFirst,
  type PageOrder,
  readPage,
} from '../../platform/index.ts';
import { selectRuns, summaryOf } from '../listing.ts';
import type { Parts } from '../parts.ts';
import type { RunRow } from '../records.ts';

const IS_LIVE = sql<SqlBool>`runs.state in (${sql.join(LIVE_STATES.map((state) => sql.lit(state)))})`;
const IS_WAITING = sql<SqlBool>`(runs.state = 'needs-attention' or runs.unpublished = 1)`;
/** The few runs that can change by themselves. As a subquery, it is found first, through indexes. */
const IS_UNSETTLED = sql<SqlBool>`runs.id in (select id from runs where ${IS_LIVE} or runs.unpublished = 1)`;

const LAST_ENDED_FIRST: PageOrder<RunRow> = {
  by: [
    { column: 'runs.ended_at', type: 'number', of: (row) => row.ended_at ?? 0 },
    { column: 'runs.id', type: 'string', of: (row) => row.id },
  ],
  direction: 'desc',
};

/** A run that waits for someone else is, to this viewer, still at work. */
function needs(viewer: Viewer): RawBuilder<SqlBool> {
  return sql`(${IS_WAITING} and ${permits(viewer, 'steer')})`;
}

function isIn(column: BoardColumn, viewer: Viewer): RawBuilder<SqlBool> {
  if (column === 'needs-you') return sql`${IS_UNSETTLED} and ${needs(viewer)}`;
  if (column === 'working') return sql`${IS_UNSETTLED} and ${IS_LIVE} and not ${needs(viewer)}`;
  return sql`runs.ended_at is not null and not ${needs(viewer)}`;
}

export function boardHandler({ platform }: Parts): Handler {
  return implement(boardOperations.board.list, {
    effect: 'read',
    needs: () => MEMBER,
    async run({ input, caller }) {
      let query = selectRuns(platform.store.db, caller)
        .where(isIn(input.column, caller))
        .where('runs.archived_at', input.archived ? 'is not' : 'is', null);
      if (input.workspaceId) query = query.where('runs.workspace_id', '=', input.workspaceId);
      if (input.mine) query = query.where('resources.owner_id', '=', caller.userId);

      const page = await readPage(
        query,
        input.column === 'finished' ? LAST_ENDED_FIRST : newestFirst('runs'),
        input,
      );
      return { ...page, items: page.items.map(summaryOf) };
    },
  });
}

/** `mark` differs after any change to the viewer's unsettled runs. */
export async function readUnsettled(db: Db, viewer: Viewer): Promise<{ needsYou: number; mark: string }> {
  const runs = await selectRuns(db, viewer)
    .clearSelect()
    .select(['runs.id', 'resources.version', needs(viewer).as('needsYou')])
    .where(IS_UNSETTLED)
    .orderBy('runs.id')
    .execute();
  return { needsYou: runs.filter((run) => run.needsYou).length, mark: JSON.stringify(runs) };
}
