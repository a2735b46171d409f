import { sql } from 'kysely';
import { readContent } from '../../common/notebooks/content.ts';
import { queryOf, staleCells } from '../../common/notebooks/staleness.ts';
import type { CellOutput } from '../../common/operations/notebooks.ts';
import { resolveParameters } from '../../common/parameters/values.ts';
import type { Parameters } from '../../common/sql/parameter.ts';
import { type Caller, type Db, iso } from '../platform/index.ts';
import { audiencesOf, latestByCell } from './audiences.ts';
import type { NotebookParts } from './parts.ts';
import { EVERYONE } from './tables.ts';

function parsed<Value>(json: string | null | undefined): Value | null {
  return json ? JSON.parse(json) : null;
}

/**
 * What each code cell shows the caller, from top to bottom. Cells that have never been run are left out.
 * Staleness is judged by `values`, or else by the notebook's own.
 */
export async function readOutputs(
  parts: NotebookParts,
  caller: Caller,
  notebookId: string,
  values?: Parameters,
): Promise<CellOutput[]> {
  const { platform, rooms, queries } = parts;
  const none = sql<string | null>`null`;
  const common = [
    'cell_id',
    'since',
    'user_id',
    'users.name',
    'users.email',
    sql<string>`state`.as('state'),
  ] as const;
  // One statement, so that a cell that ends meanwhile is seen either running or ended.
  const rows = await platform.store.db
    .selectFrom('cell_results')
    .innerJoin('users', 'users.id', 'user_id')
    .select([...common, 'result_id', 'query', 'error', none.as('preview')])
    .where('notebook_id', '=', notebookId)
    .where('audience', 'in', audiencesOf(caller))
    .unionAll((union) =>
      union
        .selectFrom('cell_runs')
        .innerJoin('users', 'users.id', 'cell_runs.user_id')
        .select([...common, none.as('result_id'), none.as('query'), none.as('error'), 'preview'])
        .where('notebook_id', '=', notebookId)
        .where('audience', 'in', audiencesOf(caller)),
    )
    .execute();
  if (rows.length === 0) return [];

  const isLive = ({ state }: { state: string }): boolean => ['queued', 'running', 'stopping'].includes(state);
  const live = latestByCell(rows.filter(isLive));
  const ended = latestByCell(rows.filter((row) => !isLive(row)));
  const results = new Map(
    (await queries.describe(rows.flatMap((row) => row.result_id ?? []))).map((result) => [result.id, result]),
  );
  const { cells, parameters } = await rooms.read(notebookId, readContent);

  const outputs = cells.flatMap(({ id, kind }): Omit<CellOutput, 'stale'>[] => {
    const last = ended.get(id);
    const latest = live.get(id) ?? last;
    if (!latest || kind === 'markdown') return [];
    return [
      {
        cellId: id,
        state: (latest.state === 'stopping' ? 'running' : latest.state) as CellOutput['state'],
        runBy: { id: latest.user_id, name: latest.name, email: latest.email },
        since: iso(latest.since),
        result: results.get(last?.result_id ?? '') ?? null,
        query: last?.query ? queryOf(JSON.parse(last.query)) : null,
        error: parsed(latest.error),
        preview: parsed(latest.preview),
      },
    ];
  });
  const stale = staleCells(
    cells,
    outputs,
    await queries.tablesIn(caller, notebookId),
    values ?? resolveParameters(parameters, platform.now()),
  );
  return outputs.map((output) => ({ ...output, stale: stale.has(output.cellId) }));
}

/** The current results that all who may view a notebook share, by cell. Never anyone's personal one. */
export async function sharedResultIds(db: Db, notebookId: string): Promise<Map<string, string | null>> {
  const rows = await db
    .selectFrom('cell_results')
    .select(['cell_id', 'result_id'])
    .where((where) => where.and({ notebook_id: notebookId, audience: EVERYONE }))
    .execute();
  return new Map(rows.map((row) => [row.cell_id, row.result_id]));
}
