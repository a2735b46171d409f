import type { ColumnKind } from '../../common/results/columns.ts';
import type { StoredColumn } from '../../common/results/tasks.ts';
import { decimalType } from '../duckdb/types.ts';

/** How the values of one of a database's types are stored. */
export type Storage = Pick<StoredColumn, 'kind' | 'storage' | 'readAs'>;

export function asText(kind: ColumnKind, readAs?: string): Storage {
  return { kind, storage: 'VARCHAR', readAs };
}

export function decimalStorage(precision: number, scale: number): Storage {
  const storage = decimalType(precision - scale, scale);
  return storage ? { kind: 'decimal', storage } : asText('decimal');
}

export function binaryText(bytes: Buffer): string {
  return `\\x${bytes.toString('hex')}`;
}
