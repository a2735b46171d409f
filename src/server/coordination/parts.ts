import type { Resources } from '../access/index.ts';
import type { Platform } from '../platform/index.ts';
import type { ManagedRuns } from '../runs/index.ts';

/** What the files of this folder work with. */
export interface Parts {
  platform: Platform;
  resources: Resources;
  runs: ManagedRuns;
}
