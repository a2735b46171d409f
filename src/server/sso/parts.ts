import type { Gate, Platform } from '../platform/index.ts';

export interface Parts {
  platform: Platform;
  gate: Gate;
}
