import type { Resources } from '../access/index.ts';
import type { Gate, Platform, Registry } from '../platform/index.ts';
import type { Mirrors, Repositories } from '../repositories/index.ts';
import type { Rooms } from '../rooms/index.ts';
import type { ManagedRuns } from '../runs/index.ts';

/** What the files of this folder work with. */
export interface Parts {
  platform: Platform;
  gate: Gate;
  registry: Registry;
  resources: Resources;
  rooms: Rooms;
  repositories: Repositories;
  mirrors: Mirrors;
  runs: ManagedRuns;
}
