import type { Resources } from '../access/index.ts';
import type { Environments } from '../homes/index.ts';
import type { Gate, Platform, Tx } from '../platform/index.ts';
import type { Mirrors, Repositories } from '../repositories/index.ts';
import type { OutboundProxy, Runtime } from '../sandboxes/index.ts';
import type { Installations } from './agents/setup/installations.ts';
import type { CallHandler } from './driving/helper-calls.ts';
import type { Transition } from './records.ts';

/** What the files of this folder work with. */
export interface Parts {
  platform: Platform;
  resources: Resources;
  repositories: Repositories;
  mirrors: Mirrors;
  runtime: Runtime;
  proxy: OutboundProxy;
  environments: Environments;
  /** The address of `origin` in a workspace's checkouts, if agents can push anywhere. */
  originOf?(workspaceId: string): Promise<string | undefined>;
  gate: Gate;
  installations: Installations;
  onHelperCall?: CallHandler;
  /** Each hears of every change of a run's state, its end included, in the transaction that makes it. */
  listeners: ((tx: Tx, transition: Transition) => Promise<void>)[];
}
