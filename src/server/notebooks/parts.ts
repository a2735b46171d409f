import type { Resources } from '../access/index.ts';
import type { Attachments } from '../attachments/index.ts';
import type { Gate, Platform } from '../platform/index.ts';
import type { Queries } from '../queries/index.ts';
import type { Rooms } from '../rooms/index.ts';

/** What notebooks are built on. */
export interface NotebookParts {
  platform: Platform;
  gate: Gate;
  resources: Resources;
  rooms: Rooms;
  queries: Queries;
  attachments: Attachments;
}
