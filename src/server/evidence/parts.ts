import type { Resources } from '../access/index.ts';
import type { Platform, Registry } from '../platform/index.ts';
import type { Queries } from '../queries/index.ts';
import type { Rooms } from '../rooms/index.ts';

/** What the files of this folder work with. */
export interface Parts {
  platform: Platform;
  registry: Registry;
  resources: Resources;
  rooms: Rooms;
  queries: Queries;
}
