import type { TaskContext } from '../context.ts';
import { meansNoValue } from '../csv/profile.ts';
import type { Unit } from '../csv/records.ts';
import { Spool, spoolLine } from '../results/spool.ts';
import { misfit } from './chosen-types.ts';
import { type PlannedColumn, storedColumn } from './columns.ts';
import type { OnRow, Rows } from './reader.ts';

/** Writes every value as DuckDB is sure to read it, and gives the query that does. */
export async function rewriteRows(
  plan: PlannedColumn[],
  { unit, keepsEmptyText }: { unit: Unit; keepsEmptyText: boolean },
  context: TaskContext,
  eachRow: (onRow: OnRow) => Promise<void>,
): Promise<Rows> {
  let hasBreak = false;
  function rewritten(field: string | null | undefined, column: PlannedColumn, place: number): string | null {
    const { name, reading, chosen } = column;
    if (!field) return field === '' && !reading && keepsEmptyText ? '' : null;
    if (!reading) {
      hasBreak ||= /[\r\n]/.test(field);
      return field;
    }
    const text = field.trim();
    if (text === '' || meansNoValue(text)) return null;
    const value = reading.read(text) ?? text;
    if (!chosen) return value;
    const fitted = chosen.take(value);
    if (fitted === undefined) throw misfit(name, chosen.type, unit, place, text);
    return fitted;
  }

  const spool = new Spool(context.scratchPath());
  try {
    await eachRow((fields, place) => {
      spool.addLine(spoolLine(plan.map((column) => rewritten(fields[column.index], column, place))));
    });
  } finally {
    spool.close();
  }
  const columns = plan.map(storedColumn);
  const select = spool.selectSql(
    columns.map(({ storage }) => storage),
    !hasBreak,
  );
  return { select, columns, rowCount: spool.rowCount, rawBytes: spool.byteCount };
}
