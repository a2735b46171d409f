import type { Schedule } from '../../common/operations/schedules.ts';
import type { Resources } from '../access/index.ts';
import type { Dashboards } from '../dashboards/index.ts';
import type { PinnedNotebooks } from '../notebooks/index.ts';
import type { Gate, Platform, Registry } from '../platform/index.ts';
import type { Queries } from '../queries/index.ts';
import type { Rooms } from '../rooms/index.ts';
import type { ManagedRuns, UnattendedRuns } from '../runs/index.ts';
import type { Target } from './targets/target.ts';

/** What schedules are built on. */
export interface Given {
  platform: Platform;
  gate: Gate;
  resources: Resources;
  registry: Registry;
  rooms: Rooms;
  queries: Queries;
  notebooks: PinnedNotebooks;
  dashboards: Dashboards;
  runs: ManagedRuns;
  unattended: UnattendedRuns;
}

export interface Parts extends Given {
  targets: Record<Schedule['target']['type'], Target>;
}
