import type { Board } from '../../common/operations/dashboards.ts';
import type { Result } from '../../common/operations/results.ts';
import type { Module } from '../platform/index.ts';
import { Cache } from './cache.ts';
import type { PublishedHook } from './drafts.ts';
import { dashboardHandlers, variableHandlers, widgetHandlers } from './editing-handlers.ts';
import type { Parts } from './parts.ts';
import type { Published } from './records.ts';
import { publishedOf, runningHandlers } from './running-handlers.ts';
import { boardWithoutSources } from './showing.ts';
import { readSnapshot, type Shown } from './snapshots.ts';
import { type Look, Viewing } from './viewing.ts';

export { connectorsOf, rightsFor } from './plans.ts';
export { findWidget, lockDashboard, type Published, readPublished } from './records.ts';

export { dashboardMigrations } from './tables.ts';

/** What dashboards offer to public links and schedules. Checking access to the dashboard itself is up to those. */
export interface Dashboards {
  /** All that it runs, and who published it. It may be stored, and run later. Throws if there is none. */
  published(id: string): Promise<Published>;
  /** What viewers are shown of it: no SQL, connector or table. */
  boardOf(published: Published): Board;
  /** Runs widgets and lists options, as the viewer or, for no viewer, as the publisher. */
  view(look: Look): Viewing;
  /** What a widget last showed with the default values, without how it was made. */
  snapshot(shown: Shown): Promise<Result | undefined>;
  /** The hook runs in the transaction that publishes. */
  onPublished(hook: PublishedHook): void;
}

export function createDashboards(parts: Parts): Dashboards & { module: Module } {
  const cache = new Cache(parts);
  const hooks: PublishedHook[] = [];
  return {
    published: (id) => publishedOf(parts, id),
    boardOf: boardWithoutSources,
    view: (look) => new Viewing(parts, cache, look),
    snapshot: (shown) => readSnapshot(parts, shown),
    onPublished: (hook) => void hooks.push(hook),
    module: {
      handlers: [
        ...dashboardHandlers(parts, hooks),
        ...variableHandlers(parts),
        ...widgetHandlers(parts),
        ...runningHandlers(parts, cache),
      ],
    },
  };
}
