import { LINKABLE_TYPES } from '../../common/links/paths.ts';
import type { Module } from '../platform/index.ts';
import { DashboardSource } from './dashboard.ts';
import { documentSource } from './document.ts';
import { Exhibits } from './exhibits.ts';
import { linkHandlers } from './handlers.ts';
import { headerRoutes } from './headers.ts';
import { notebookSource } from './notebook.ts';
import type { Parts } from './parts.ts';
import { visitHandlers } from './visits.ts';

export { linkMigrations } from './tables.ts';

export function createLinks(parts: Parts): Module {
  const exhibits = new Exhibits(parts.queries);
  const sources = {
    notebook: notebookSource(parts, exhibits),
    document: documentSource(parts, exhibits),
    dashboard: new DashboardSource(parts, exhibits),
  };
  // For good, so that restoring something never publishes it again unnoticed.
  for (const type of LINKABLE_TYPES) {
    parts.resources.on(type, {
      async trashing(tx, ids) {
        await tx.deleteFrom('public_links').where('resource_id', 'in', ids).execute();
      },
    });
  }
  parts.resources.onMemberRemoved(async (tx, { userId, orgId }) => {
    await tx
      .deleteFrom('public_links')
      .where('org_id', '=', orgId)
      .where('created_by', '=', userId)
      .execute();
  });
  return {
    handlers: [...linkHandlers(parts, sources), ...visitHandlers(parts, sources, exhibits)],
    routes: headerRoutes(),
  };
}
