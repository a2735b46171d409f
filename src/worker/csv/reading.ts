import type { StoredColumn } from '../../common/results/tasks.ts';

export type ColumnType = Pick<StoredColumn, 'kind' | 'storage'>;

/** One way to read a column's values as something other than text. It learns the exact type as it goes. */
export interface Reading {
  /** The value as DuckDB is sure to read it, or nothing if it cannot be read this way. */
  read(text: string): string | undefined;
  /** The type that holds every value read so far, if one does. */
  type(): ColumnType | undefined;
  /** The first value that the rival reading (the other decimal mark, or date order) would not read the same. */
  telling?: string;
}

export class BooleanReading implements Reading {
  read(text: string): string | undefined {
    return /^(true|false)$/i.test(text) ? text : undefined;
  }

  type(): ColumnType {
    return { kind: 'boolean', storage: 'BOOLEAN' };
  }
}
