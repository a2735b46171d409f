// The stored links, and the one rule for whether a link opens.
import type { Selectable, SelectQueryBuilder } from 'kysely';
import type { Action } from '../../common/access/actions.ts';
import type { LinkableType } from '../../common/links/paths.ts';
import type { Link } from '../../common/operations/links.ts';
import { callerFor, resourceOf, selectVisible, type Viewer } from '../access/index.ts';
import type { Caller, Db, Platform, Tables } from '../platform/index.ts';

export type LinkRow = Selectable<Tables['public_links']> & { type: LinkableType; name: string };

/** Nobody shows the world more than they may see and share themselves. */
const NEEDED_TO_LINK: Record<LinkableType, Action[]> = {
  notebook: ['share'],
  document: ['share'],
  dashboard: ['share', 'view_with_data'],
};

export function selectLinks(db: Db): SelectQueryBuilder<Tables, 'public_links' | 'resources', LinkRow> {
  return db
    .selectFrom('public_links')
    .innerJoin('resources', 'resources.id', 'public_links.resource_id')
    .selectAll('public_links')
    .select(['resources.type', 'resources.name'])
    .$narrowType<{ type: LinkableType }>();
}

export async function areAllowed(db: Db, orgId: string): Promise<boolean> {
  const row = await db
    .selectFrom('link_policies')
    .select('allowed')
    .where('org_id', '=', orgId)
    .executeTakeFirst();
  return row?.allowed === 1;
}

/** False too while the resource is in the trash. */
export async function mayLink(
  db: Db,
  viewer: Viewer,
  { resource_id, type }: Pick<LinkRow, 'resource_id' | 'type'>,
): Promise<boolean> {
  const row = await selectVisible(db, viewer).where('resources.id', '=', resource_id).executeTakeFirst();
  return (
    row !== undefined && NEEDED_TO_LINK[type].every((action) => resourceOf(row).actions.includes(action))
  );
}

type Standing = { state: 'active'; maker: Caller } | { state: Exclude<Link['state'], 'active'> };

export async function standingOf({ store: { db }, now }: Platform, link: LinkRow): Promise<Standing> {
  if ((link.expires_at ?? Number.POSITIVE_INFINITY) <= now()) return { state: 'expired' };
  const maker = await callerFor(db, { orgId: link.org_id, userId: link.created_by });
  if (!maker || !(await mayLink(db, maker, link))) return { state: 'maker_lost_access' };
  return (await areAllowed(db, link.org_id)) ? { state: 'active', maker } : { state: 'turned_off' };
}
