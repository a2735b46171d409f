import type { Resources } from '../access/index.ts';
import type { Attachments } from '../attachments/index.ts';
import type { Dashboards } from '../dashboards/index.ts';
import type { Platform, Registry } from '../platform/index.ts';
import type { Queries } from '../queries/index.ts';
import type { Rooms } from '../rooms/index.ts';

export interface Parts {
  platform: Platform;
  resources: Resources;
  registry: Registry;
  rooms: Rooms;
  queries: Queries;
  attachments: Attachments;
  dashboards: Dashboards;
}
