// What passes between the worker, the thread that holds QuickJS, and the code inside QuickJS.
import type { ErrorBody } from '../../common/errors.ts';
import type { ColumnKind } from '../../common/results/columns.ts';
import type { Parameters } from '../../common/sql/parameter.ts';

/** The types that a returned column can have. */
export type ScriptType =
  | 'boolean'
  | 'integer'
  | 'whole'
  | 'bigint'
  | 'hugeint'
  | 'bignum'
  | 'float'
  | 'decimal'
  | 'date'
  | 'timestamp'
  | 'timestamptz'
  | 'json'
  | 'text';

export interface ScriptColumn {
  name: string;
  type: ScriptType;
}

export interface Setup {
  params: Parameters;
  /** The columns whose values JSON cannot carry, and which therefore come as text. */
  tables: { name: string; bigints: string[]; floats: string[] }[];
  /** The kind of each input column, by name. */
  kinds: [string, ColumnKind][];
  /** The most rows to hand back. */
  limit: number;
}

export interface ThreadData {
  source: string;
  setup: Setup;
  memoryBytes: number;
}

/** Rows travel as JSON text, in batches. */
export type ToThread = { type: 'rows'; table: number; json: string } | { type: 'run' };

export type FromThread =
  | { type: 'columns' | 'rows'; json: string }
  | { type: 'log'; line: string }
  | { type: 'done' }
  | { type: 'failed'; error: ErrorBody };
