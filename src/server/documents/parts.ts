import type { Resources } from '../access/index.ts';
import type { Attachments } from '../attachments/index.ts';
import type { Gate, Platform, Registry } from '../platform/index.ts';
import type { Repositories } from '../repositories/index.ts';
import type { Rooms } from '../rooms/index.ts';

export interface Parts {
  platform: Platform;
  resources: Resources;
  rooms: Rooms;
}

export interface WorkspaceParts extends Parts {
  attachments: Attachments;
  gate: Gate;
  registry: Registry;
  repositories: Repositories;
}
