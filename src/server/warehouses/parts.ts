import type { Resources } from '../access/index.ts';
import type { Gate, Platform } from '../platform/index.ts';
import type { Queries } from '../queries/index.ts';

/** What the files of this folder are built from. */
export interface Parts {
  platform: Platform;
  gate: Gate;
  resources: Resources;
  /** The engine is built afterwards, since it asks this folder for each member's user. */
  queries(): Queries;
}
