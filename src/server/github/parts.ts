import type { Resources } from '../access/index.ts';
import type { Environments } from '../homes/index.ts';
import type { Proposals } from '../missions/index.ts';
import type { Gate, Platform } from '../platform/index.ts';
import type { Mirrors, Repositories } from '../repositories/index.ts';
import type { ManagedRuns } from '../runs/index.ts';
import type { Site } from './site.ts';

/** What the files of this folder work with. */
export interface Parts {
  platform: Platform;
  gate: Gate;
  resources: Resources;
  repositories: Repositories;
  mirrors: Mirrors;
  environments: Environments;
  runs: ManagedRuns;
  proposals: Proposals;
  site: Site;
}
