// What a notebook's cell shows now, and how that differs from what was pinned.
import { AetherError } from '../../common/errors.ts';
import type { Cell } from '../../common/notebooks/cell.ts';
import type { EvidenceChanges } from '../../common/operations/evidence.ts';
import { operations } from '../../common/operations/index.ts';
import type { Result } from '../../common/operations/results.ts';
import { findCell } from '../notebooks/index.ts';
import type { Call } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import type { EvidenceRow } from './records.ts';

export interface Source {
  /** A query has no cell, and keeps the view that it was pinned with. */
  cell: Pick<Cell, 'chart' | 'pivot'>;
  result: Result;
  sql: string;
  stale: boolean;
}

interface Wanted {
  notebookId: string;
  cellId: string;
  /** The result that the caller was looking at. */
  resultId?: string | undefined;
}

export async function readSource(
  { registry }: Parts,
  call: Call,
  wanted: Wanted,
): Promise<Source & { cell: Cell }> {
  const target = { id: wanted.notebookId };
  const { cells } = await registry.callWithin(call, operations.notebooks.get, target);
  const cell = findCell(cells, wanted.cellId);
  const { items } = await registry.callWithin(call, operations.notebooks.outputs, target);
  const { result, query, stale = false } = items.find(({ cellId }) => cellId === cell.id) ?? {};
  if (!result || result.columns.length === 0) {
    throw new AetherError('conflict', 'That cell has no result with rows.', {
      remedy: 'Run it in its notebook first.',
    });
  }
  if (wanted.resultId !== undefined && wanted.resultId !== result.id) {
    throw new AetherError('conflict', 'The cell has been run again since you looked.', {
      remedy: 'Look at its new result, then pin that.',
    });
  }
  return { cell, result, sql: (result.sql || query?.source || '').trim(), stale };
}

export function sourceFrom(result: Result, cell: Source['cell']): Source {
  return { cell, result, sql: result.sql.trim(), stale: false };
}

/** Only the settings of the view that was pinned count. */
export function hasOtherView(pinned: EvidenceRow, { cell }: Source): boolean {
  return pinned.view !== 'table' && pinned[pinned.view] !== JSON.stringify(cell[pinned.view]);
}

export async function changesSince(
  { queries }: Parts,
  { caller, signal }: Call,
  pinned: EvidenceRow,
  source: Source,
): Promise<EvidenceChanges> {
  const [before] = await queries.describe([pinned.result_id]);
  return {
    ...(await queries.compare(caller, { before: pinned.result_id, after: source.result.id, signal })),
    rowCountBefore: (before as Result).rowCount,
    rowCountAfter: source.result.rowCount,
    sqlBefore: pinned.sql,
    sqlAfter: source.sql,
    viewChanged: hasOtherView(pinned, source),
  };
}
