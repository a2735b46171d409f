import type { CellOutput, CellQuery } from '../operations/notebooks.ts';
import type { Result } from '../operations/results.ts';
import type { Table } from '../operations/tables.ts';
import type { Cell } from './cell.ts';
import { namedCells } from './dependencies.ts';

/** Why a result is stale: its own cell has changed, or something that it read. */
export type Staleness = 'edited' | 'input';

type Output = Pick<CellOutput, 'cellId' | 'query' | 'result'>;

export function queryOf({ source, connectorId, rowLimit }: CellQuery): CellQuery {
  return { source, connectorId, rowLimit };
}

export function isSameQuery(a: CellQuery, b: CellQuery): boolean {
  return a.source === b.source && a.connectorId === b.connectorId && a.rowLimit === b.rowLimit;
}

/** The cells whose results are no longer what running them would be based on, by id. */
export function staleCells(
  cells: Cell[],
  outputs: Output[],
  tables: Pick<Table, 'sqlName' | 'resultId'>[],
): Map<string, Staleness> {
  const outputOf = new Map(outputs.map((output) => [output.cellId, output]));
  const named = namedCells(cells);
  const tableResults = new Map(tables.map((table) => [table.sqlName.toLowerCase(), table.resultId]));
  const verdicts = new Map<string, Staleness | undefined>();

  function judge(cell: Cell): Staleness | undefined {
    if (verdicts.has(cell.id)) return verdicts.get(cell.id);
    verdicts.set(cell.id, undefined);
    const { query, result } = outputOf.get(cell.id) ?? {};
    if (!query || !result) return undefined;
    if (!wouldGive(cell, query, result)) verdicts.set(cell.id, 'edited');
    else if (result.inputs.some((input) => hasChanged(cell, input))) verdicts.set(cell.id, 'input');
    return verdicts.get(cell.id);
  }

  function hasChanged(reader: Cell, input: Result['inputs'][number]): boolean {
    const name = input.name.toLowerCase();
    const cell = named.get(name);
    if (!cell || cell === reader) return tableResults.get(name) !== input.resultId;
    return outputOf.get(cell.id)?.result?.id !== input.resultId || judge(cell) !== undefined;
  }

  return new Map(
    cells.flatMap((cell) => {
      const verdict = judge(cell);
      return verdict ? [[cell.id, verdict]] : [];
    }),
  );
}

/** A new row limit matters only if it would keep other rows. */
function wouldGive(now: CellQuery, then: CellQuery, result: Result): boolean {
  const keepsSameRows =
    now.rowLimit === then.rowLimit ||
    (result.cut !== 'row_limit' && result.rowCount <= (now.rowLimit ?? Number.POSITIVE_INFINITY));
  return now.source.trim() === then.source.trim() && now.connectorId === then.connectorId && keepsSameRows;
}
