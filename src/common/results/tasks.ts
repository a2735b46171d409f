// What the server asks of a worker, and what comes back.
import type { Aggregated } from '../charts/aggregated.ts';
import type { ErrorBody } from '../errors.ts';
import type { Connection, SchemaTable } from '../operations/connectors.ts';
import type { CutReason } from '../operations/results.ts';
import type { Parameters } from '../sql/parameter.ts';
import type { Column, Row } from './columns.ts';
import type { Comparison } from './comparison.ts';
import type { DetectedSettings, FileNote, FileSettings } from './file-settings.ts';
import type { Pivot, Pivoted } from './pivot.ts';
import type { Summary } from './summary.ts';
import type { Aggregation, ColumnRef, ExportFormat, Selection, View } from './views.ts';

/** A column of a result's Parquet file, in which it is named by position: `c0`, `c1`, ... This is stored. */
export interface StoredColumn extends Column {
  /** Its DuckDB type in the file. `VARCHAR` holds the source's text where no type is sure to give it back. */
  storage: string;
  /** The DuckDB type that such text stands for. */
  readAs?: string;
  /** Some of the text does not fit `readAs`, which then serves only to sort and chart it. */
  approximate?: boolean;
  /** For approximate numbers, the most digits after the point. */
  scale?: number;
}

export interface ResultFile {
  id: string;
  path: string;
  columns: StoredColumn[];
  rowCount: number;
}

/** Where a query's rows go, and how many of them. */
export interface Destination {
  path: string;
  limit?: number;
  maxBytes: number;
  /** Whether someone waits to show the first rows before the rest are stored. */
  wantsEarlyPage: boolean;
}

export interface Page {
  columns: Column[];
  rows: Row[];
}

export interface Stored {
  /** Empty, and no file is written, for a statement that returns no rows. */
  columns: StoredColumn[];
  rowCount: number;
  byteSize: number;
  cut: CutReason | null;
  command: string | null;
  rows: Row[];
}

export interface Source extends Connection {
  /** The address that the outbound guard checked. `host` serves only to verify the certificate. */
  address: string;
  password: string;
  /** Only for a member's own user. It changes with their grants, and nothing kept under an earlier one is used again. */
  generation?: string;
}

export const TEMPORARY_IDLE_MINUTES = 30;

/** The temporary tables that a query shares with others: one person's, in one notebook, on one source. */
export interface TemporaryScope {
  key: string;
  /** Tables made under another version are ended. */
  version: string;
  /** The names that the query makes, and those made earlier that it counts on. */
  makes: string[];
  reads: string[];
}

interface Query {
  sql: string;
  to: Destination;
  scope?: TemporaryScope;
}

interface Signature<Input, Output> {
  input: Input;
  output: Output;
}

interface Tasks {
  duckdb: Signature<Query & { inputs: { name: string; file: ResultFile }[] }, Stored>;
  connector: Signature<Query & { source: Source }, Stored>;
  probe: Signature<{ source: Source }, { version: string; user: string; durationMs: number }>;
  schema: Signature<{ source: Source }, { items: SchemaTable[]; truncated: boolean }>;
  administer: Signature<{ source: Source; statements: string[] }, Record<string, string>[][]>;
  javascript: Signature<
    { source: string; params: Parameters; inputs: { name: string; file: ResultFile }[]; to: Destination },
    { stored: Stored; log: string }
  >;
  import: Signature<
    { path: string; settings: FileSettings; toPath: string },
    { stored: Stored; detected: DetectedSettings; notes: FileNote[] }
  >;
  rows: Signature<
    { file: ResultFile; view: View; offset: number; limit: number },
    { rows: Row[]; total: number }
  >;
  aggregate: Signature<{ file: ResultFile; aggregation: Aggregation }, Aggregated>;
  summary: Signature<{ file: ResultFile; column: ColumnRef; selection: Selection }, Summary>;
  pivot: Signature<{ file: ResultFile; pivot: Pivot; selection: Selection; limit: number }, Pivoted>;
  compare: Signature<{ before: ResultFile; after: ResultFile }, Comparison>;
  export: Signature<
    {
      file: ResultFile;
      view: View;
      pivot?: Pivot | undefined;
      format: ExportFormat;
      raw: boolean;
      isCut: boolean;
      toPath: string;
    },
    null
  >;
}

export type TaskName = keyof Tasks;
export type TaskInput<Name extends TaskName> = Tasks[Name]['input'];
export type TaskOutput<Name extends TaskName> = Tasks[Name]['output'];

/** A worker has one task at a time, so no message needs to say which it is about. */
export type ToWorker = { type: 'task'; name: TaskName; input: unknown } | { type: 'cancel' };

export type FromWorker =
  | { type: 'page'; page: Page }
  | { type: 'done'; output: unknown }
  | { type: 'failed'; error: ErrorBody }
  | { type: 'out_of_memory' };

export interface WorkerSettings {
  /** A directory of the worker's own, which the server removes when it ends. */
  directory: string;
  memoryBytes: number;
}
