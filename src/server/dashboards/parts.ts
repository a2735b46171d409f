import type { Resources } from '../access/index.ts';
import type { Gate, Platform } from '../platform/index.ts';
import type { Queries } from '../queries/index.ts';
import type { Rooms } from '../rooms/index.ts';

export interface Parts {
  platform: Platform;
  gate: Gate;
  resources: Resources;
  rooms: Rooms;
  queries: Queries;
}
