import type { Resources } from '../access/index.ts';
import type { Gate, Platform } from '../platform/index.ts';
import type { Aggregates } from './aggregates.ts';
import type { Warehouses } from './interface.ts';
import type { Pool } from './pool.ts';
import type { TemporaryTables } from './temporary-tables.ts';

/** What the files of this folder are built from. */
export interface Parts {
  platform: Platform;
  gate: Gate;
  resources: Resources;
  warehouses: Warehouses;
  pool: Pool;
  aggregates: Aggregates;
  temporaryTables: TemporaryTables;
}
