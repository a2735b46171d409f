import type { Resources } from '../access/index.ts';
import type { Gate, Platform } from '../platform/index.ts';
import type { OutboundProxy, Runtimes } from '../sandboxes/index.ts';

/** What the files of this folder work with. */
export interface Parts {
  platform: Platform;
  gate: Gate;
  resources: Resources;
  runtime: Runtimes;
  proxy: OutboundProxy;
}
