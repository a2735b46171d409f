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

/** The ids of those resources that the viewer may link. None that is in the trash is. */
export async function linkableAmong(
  db: Db,
  viewer: Viewer,
  links: Pick<LinkRow, 'resource_id'>[],
): Promise<Set<string>> {
  if (links.length === 0) return new Set();
  const ids = [...new Set(links.map((link) => link.resource_id))];
  const resources = (await selectVisible(db, viewer).where('resources.id', 'in', ids).execute()).map(
    resourceOf,
  );
  const linkable = resources.filter(({ type, actions }) =>
    NEEDED_TO_LINK[type as LinkableType].every((action) => actions.includes(action)),
  );
  return new Set(linkable.map(({ id }) => id));
}

type Standing = { state: 'active'; maker: Caller } | { state: Exclude<Link['state'], 'active'> };

/** Gives what tells the standing of each of these links, which are all of one org. */
export async function standingsOf(
  { store: { db }, now }: Platform,
  orgId: string,
  links: LinkRow[],
): Promise<(link: LinkRow) => Standing> {
  const makers = new Map<string, { maker: Caller; linkable: Set<string> }>();
  for (const userId of new Set(links.map((link) => link.created_by))) {
    const maker = await callerFor(db, { orgId, userId });
    const own = links.filter((link) => link.created_by === userId);
    if (maker) makers.set(userId, { maker, linkable: await linkableAmong(db, maker, own) });
  }
  const isAllowed = await areAllowed(db, orgId);
  return (link) => {
    if ((link.expires_at ?? Number.POSITIVE_INFINITY) <= now()) return { state: 'expired' };
    const found = makers.get(link.created_by);
    if (!found?.linkable.has(link.resource_id)) return { state: 'maker_lost_access' };
    return isAllowed ? { state: 'active', maker: found.maker } : { state: 'turned_off' };
  };
}
