// A cell has a row for everyone, and one for each member who has run it on personal data.
import type { Cell } from '../../common/notebooks/cell.ts';
import type { Step } from '../../common/notebooks/dependencies.ts';
import type { Caller, Tx } from '../platform/index.ts';
import type { Queries } from '../queries/index.ts';
import { EVERYONE } from './tables.ts';

export type Onlooker = Pick<Caller, 'userId' | 'sharedOnly'>;

export function audiencesOf({ userId, sharedOnly }: Onlooker): string[] {
  return sharedOnly ? [EVERYONE] : [EVERYONE, userId];
}

/** Of each cell's rows that someone can see, the later one counts. */
export function latestByCell<Row extends { cell_id: string; since: number }>(rows: Row[]): Map<string, Row> {
  return new Map(rows.toSorted((a, b) => a.since - b.since).map((row) => [row.cell_id, row]));
}

/** The planned cells that will be personal, as far as can be told before they run. */
export async function personalCells(
  queries: Queries,
  steps: Step[],
  current: Map<string, { audience: string }>,
): Promise<Set<Cell>> {
  const personal = new Set<Cell>();
  const planned = new Set(steps.map(({ cell }) => cell));
  const isPersonalInput = (input: Cell): boolean =>
    planned.has(input) ? personal.has(input) : (current.get(input.id)?.audience ?? EVERYONE) !== EVERYONE;
  for (const { cell, reads } of steps) {
    if (reads.some(isPersonalInput) || (await queries.arePersonal([cell.connectorId]))) personal.add(cell);
  }
  return personal;
}

/** Their results are deleted, so a member who comes back must find these cells not yet run. */
export async function forgetPersonalCells(tx: Tx, { userId, orgId }: Caller): Promise<void> {
  await tx
    .deleteFrom('cell_results')
    .where('audience', '=', userId)
    .where('notebook_id', 'in', tx.selectFrom('resources').select('id').where('org_id', '=', orgId))
    .execute();
}
