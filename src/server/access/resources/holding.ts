import type { Action } from '../../../common/access/actions.ts';
import type { Db } from '../../platform/index.ts';
import { bitsOf, heldBy, type Viewer } from '../rule.ts';

export interface Right {
  id: string;
  action: Action;
}

/** Whether a viewer may view each resource, outside the trash, and do that action to it. Audits nothing. */
export async function holdsAll(db: Db, viewer: Viewer, rights: Right[]): Promise<boolean> {
  const rows = await db
    .selectFrom('resources')
    .select(['id', heldBy(viewer).as('held')])
    .where('id', 'in', [...new Set(rights.map(({ id }) => id))])
    .where('org_id', '=', viewer.orgId)
    .where('trashed_at', 'is', null)
    .execute();
  const held = new Map(rows.map((row) => [row.id, row.held]));
  return rights.every(({ id, action }) => {
    const needed = bitsOf(['view', action]);
    return ((held.get(id) ?? 0) & needed) === needed;
  });
}
