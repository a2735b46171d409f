import type { Resources } from '../access/index.ts';
import type { Platform } from '../platform/index.ts';
import type { Repositories } from '../repositories/index.ts';
import type { OutboundProxy, Runtime } from '../sandboxes/index.ts';

/** What the files of this folder work with. */
export interface Parts {
  platform: Platform;
  resources: Resources;
  repositories: Repositories;
  runtime: Runtime;
  proxy: OutboundProxy;
}
