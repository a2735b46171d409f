import type { CellOutput, CellQuery } from '../operations/notebooks.ts';
import type { Result } from '../operations/results.ts';
import type { Table } from '../operations/tables.ts';
import type { Parameters } from '../sql/parameter.ts';
import type { Cell } from './cell.ts';
import { namedCells } from './dependencies.ts';

/** Why a result is stale: its cell has changed or was run in part, or a value or input that it used has changed. */
export type Staleness = 'edited' | 'selection' | 'parameter' | 'input';

type Output = Pick<CellOutput, 'cellId' | 'query' | 'result'>;

export function queryOf({ source, connectorId, rowLimit, kind, isSelection }: CellQuery): CellQuery {
  return { source, connectorId, rowLimit, kind, isSelection };
}

export function isSameQuery(a: CellQuery, b: CellQuery): boolean {
  return (
    a.source === b.source && a.connectorId === b.connectorId && a.rowLimit === b.rowLimit && isSameKind(a, b)
  );
}

function isSameKind(a: CellQuery, b: CellQuery): boolean {
  return !a.kind || !b.kind || a.kind === b.kind;
}

/** Whether the text that was run still stands where it stood, so that an offset into one is an offset into the other. */
export function isStillWritten(query: CellQuery, source: string): boolean {
  const text = query.source.trimStart();
  return query.isSelection
    ? source.startsWith(text, query.source.length - text.length)
    : query.source === source;
}

/** A stretch of a cell, to run by itself. Blanks in the place of all before it keep lines and offsets true. */
export function selectionOf(cell: Cell, from: number, to: number): Cell & CellQuery {
  const source = cell.source.slice(0, from).replace(/[^\n]/g, ' ') + cell.source.slice(from, to);
  return source.trim() === cell.source.trim() ? cell : { ...cell, source, isSelection: true };
}

/** The cells whose results are no longer what running them would be based on, by id. */
export function staleCells(
  cells: Cell[],
  outputs: Output[],
  tables: Pick<Table, 'sqlName' | 'resultId'>[],
  values: Parameters = {},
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
    if (!wouldGive(cell, query, result)) verdicts.set(cell.id, query.isSelection ? 'selection' : 'edited');
    else if (usedOtherValues(result, values)) verdicts.set(cell.id, 'parameter');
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

function usedOtherValues({ params = {} }: Result, values: Parameters): boolean {
  return Object.entries(params).some(
    ([name, { type, value }]) =>
      type !== values[name]?.type || JSON.stringify(value) !== JSON.stringify(values[name]?.value),
  );
}

/** A new row limit matters only if it would keep other rows. */
function wouldGive(now: CellQuery, then: CellQuery, result: Result): boolean {
  const keepsSameRows =
    now.rowLimit === then.rowLimit ||
    (result.cut !== 'row_limit' && result.rowCount <= (now.rowLimit ?? Number.POSITIVE_INFINITY));
  return (
    now.source.trim() === then.source.trim() &&
    now.connectorId === then.connectorId &&
    isSameKind(now, then) &&
    keepsSameRows
  );
}
