import type { Caller, Gate, Platform } from '../platform/index.ts';
import type { GitDoor } from '../repositories/index.ts';
import type { RunVisits } from '../runs/index.ts';
import type { Supervisor } from '../sandboxes/index.ts';

/** What the files of this folder work with. */
export interface Parts {
  platform: Platform;
  gate: Gate;
  git: GitDoor;
  visits: RunVisits;
  environments: { open(caller: Caller): Promise<Supervisor> };
}
