import type { Hono } from 'hono';
import type { HttpEnv } from './http/rest.ts';
import type { Job } from './jobs.ts';
import type { Handler } from './operations/handler.ts';
import type { Channel } from './socket/channel.ts';

/** What a server folder hands to the composition root, apart from its migrations. */
export interface Module {
  handlers?: Handler[];
  channels?: Channel[];
  jobs?: Job[];
  /** For a protocol that is not an operation. It authenticates and authorises through the gate itself. */
  routes?: Hono<HttpEnv>;
  /** Reconciles what a crash left behind. The server is not ready until this resolves, so keep it short. */
  start?(): Promise<void>;
  /** Ends timers, sockets and child processes. Nothing may depend on it: the server can be killed. */
  stop?(): Promise<void>;
}
