import { once } from 'node:events';
import { ACCESS_TOPIC, type Job, MINUTE, type Module } from '../platform/index.ts';
import type { Warehouses } from '../queries/index.ts';
import { grantHandlers } from './grant-handlers.ts';
import { creationHandler, readingHandlers, serviceHandlers, warehouseHandlers } from './handlers.ts';
import type { Parts } from './parts.ts';
import { Reconciler } from './reconciler.ts';
import { roleOf, route } from './routing.ts';

export { hasHadWarehouse } from './records.ts';
export { warehouseMigrations } from './tables.ts';

export function createWarehouses(parts: Parts): Warehouses & { module: Module } {
  const { platform } = parts;
  const reconciler = new Reconciler(parts);
  const sweep: Job = {
    kind: 'warehouses.sweep',
    everyMs: MINUTE,
    async run(_, signal): Promise<void> {
      // A ClickHouse that does not answer must not hold up the server's stopping.
      const over = new AbortController();
      const stopped = once(signal, 'abort', { signal: over.signal });
      await Promise.race([reconciler.reconcileAll('due'), stopped]).finally(() => over.abort());
    },
  };
  const warn = (err: unknown): void => platform.log.warn({ err }, 'could not reconcile a warehouse');
  let unsubscribe: (() => void) | undefined;
  return {
    roleOf,
    route: (caller, connectorId) => route(platform, reconciler, caller, connectorId),
    module: {
      handlers: [
        creationHandler(parts, reconciler),
        ...readingHandlers(parts),
        ...warehouseHandlers(parts, reconciler),
        ...serviceHandlers(parts),
        ...grantHandlers(parts, reconciler),
      ],
      jobs: platform.config.chTablePermissions ? [sweep] : [],
      async start(): Promise<void> {
        // Only for promptness: a member whose groups have changed cannot run anything until ClickHouse has them.
        unsubscribe = platform.bus.subscribe(ACCESS_TOPIC, (orgId) => {
          reconciler.reconcileAll('changed', orgId).catch(warn);
        });
        reconciler.reconcileAll('now').catch(warn);
      },
      stop(): Promise<void> {
        unsubscribe?.();
        return reconciler.stop();
      },
    },
  };
}
