import type { Column, Row } from '../../../common/results/columns.ts';
import type { Span } from './geometry.ts';

/** Rows that need not all be at hand. */
export interface RowSource {
  columns: Column[];
  rowCount: number;
  /** The rows that columns are sized to at first. */
  sample: Row[];
  /** For a pivot: the first row holds totals, and the columns from this one on are blank where they have no value. */
  figuresFrom?: number;
  /** Undefined until it has been fetched. */
  rowAt(index: number): Row | undefined;
  read(rows: Span): Promise<Row[]>;
}

export function sourceOfRows(columns: Column[], rows: Row[]): RowSource {
  return {
    columns,
    rowCount: rows.length,
    sample: rows,
    rowAt: (index) => rows[index],
    read: async ({ start, end }) => rows.slice(start, end),
  };
}
