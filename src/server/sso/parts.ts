import type { Resources } from '../access/index.ts';
import type { Gate, Platform } from '../platform/index.ts';

export interface Parts {
  platform: Platform;
  gate: Gate;
  resources: Resources;
}
