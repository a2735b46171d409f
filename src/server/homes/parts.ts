import type { Resources } from '../access/index.ts';
import type { Platform } from '../platform/index.ts';
import type { OutboundProxy, Runtimes } from '../sandboxes/index.ts';

/** What the files of this folder work with. */
export interface Parts {
  platform: Platform;
  resources: Resources;
  runtime: Runtimes;
  proxy: OutboundProxy;
}
