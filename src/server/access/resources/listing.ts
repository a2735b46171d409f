// Reading resources as one viewer sees them.
import { type RawBuilder, type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import type { ResourceType } from '../../../common/access/actions.ts';
import type { Resource } from '../../../common/operations/resources.ts';
import {
  type Db,
  holdsWord,
  iso,
  type Page,
  type PageOrder,
  type PageRequest,
  pageOf,
  type Store,
  type Tables,
} from '../../platform/index.ts';
import { nameKey } from '../name-key.ts';
import { actionsOf, heldBy, permits, type Viewer, withEntriesFor } from '../rule.ts';
import { fewHolding, NAME_INDEX, wordsOf } from '../words.ts';
import { findPermitted, ifFew, type ResourceRow } from './finding.ts';

export type ResourceQuery = SelectQueryBuilder<Tables, 'resources' | 'users', ResourceRow>;

export interface ResourceFilter extends PageRequest {
  view: 'all' | 'recent' | 'shared' | 'trash';
  parentId?: string | undefined;
  ids?: string[] | undefined;
  types?: ResourceType[] | undefined;
  search?: string | undefined;
  name?: string | undefined;
}

/** Every resource outside the trash that a viewer may view. Join a feature's table to it, and map with `resourceOf`. */
export function selectVisible(db: Db, viewer: Viewer): ResourceQuery {
  return db
    .selectFrom('resources')
    .innerJoin('users', 'users.id', 'resources.owner_id')
    .selectAll('resources')
    .select(['users.name as owner_name', 'users.email as owner_email', heldBy(viewer).as('held')])
    .where(permits(viewer, 'view'))
    .where('resources.trashed_at', 'is', null);
}

export function resourceOf(row: ResourceRow): Resource {
  return {
    id: row.id,
    type: row.type,
    name: row.name,
    parentId: row.parent_id,
    owner: { id: row.owner_id, name: row.owner_name, email: row.owner_email },
    isHome: row.is_home === 1,
    createdAt: iso(row.created_at),
    updatedAt: iso(row.updated_at),
    trashedAt: iso(row.trashed_at),
    actions: actionsOf(row.held, row.type),
  };
}

const BY_ID = { column: 'resources.id', type: 'string', of: (row: ResourceRow) => row.id } as const;

export const BY_NAME: PageOrder<ResourceRow> = {
  by: [
    { column: 'resources.tier', type: 'number', of: (row) => row.tier },
    { column: 'resources.name_key', type: 'string', of: (row) => row.name_key },
    BY_ID,
  ],
  direction: 'asc',
};

function latestBy(column: 'updated_at' | 'trashed_at'): PageOrder<ResourceRow> {
  return {
    by: [{ column: `resources.${column}`, type: 'number', of: (row) => row[column] ?? 0 }, BY_ID],
    direction: 'desc',
  };
}

export const LATEST_EDITED = latestBy('updated_at');

const ORDER_OF = { all: BY_NAME, shared: BY_NAME, recent: LATEST_EDITED, trash: latestBy('trashed_at') };

export async function listResources(
  store: Store,
  viewer: Viewer,
  filter: ResourceFilter,
): Promise<Page<Resource>> {
  const { view, parentId, ids, name, limit, cursor } = filter;
  const words = wordsOf(filter.search ?? '');
  const filters = [
    ...filtersOf(viewer, filter),
    ...words.map((word) => holdsWord('resources.name_key', word)),
  ];
  if (name !== undefined)
    filters.push(sql`resources.tier in (0, 1, 2) and resources.name_key = ${nameKey(name)}`);
  if (ids) filters.push(sql`resources.id in (${sql.join(ids)})`);
  const among =
    parentId || ids
      ? undefined
      : ((await fewHolding(store, [NAME_INDEX], words)) ??
        (await fewOfTypes(store.db, viewer, filter.types)));
  const [order, action] = [ORDER_OF[view], view === 'trash' ? 'delete' : 'view'] as const;
  const rows = await findPermitted(
    store.db,
    { viewer, action, filters, among, parentId, order, cursor },
    limit + 1,
  );
  const page = pageOf(rows, order, limit);
  return { ...page, items: page.items.map(resourceOf) };
}

/** One type has an index in each order. Several have none. */
async function fewOfTypes(db: Db, { orgId }: Viewer, types: ResourceType[] = []): ReturnType<typeof ifFew> {
  if (types.length < 2) return undefined;
  return ifFew(
    db,
    sql`select id from resources where org_id = ${orgId} and type in (${sql.join([...new Set(types)])})`,
  );
}

export function filtersOf(
  viewer: Viewer,
  { view, types }: Pick<ResourceFilter, 'view' | 'types'>,
): RawBuilder<SqlBool>[] {
  const { userId } = viewer;
  // Written so that no index serves it: SQLite takes the one on `trashed_at` for a narrow one.
  const kept = sql<SqlBool>`(resources.trashed_at is not null) = false`;
  const ofView = {
    all: kept,
    recent: sql<SqlBool>`${kept} and resources.is_home = 0`,
    shared: sql<SqlBool>`${kept} and resources.owner_id <> ${userId} and resources.id in (${withEntriesFor(userId)})`,
    // What was trashed itself, and the viewer's own things that went along with someone else's folder.
    trash: sql<SqlBool>`resources.trashed_at is not null and (resources.trashed_with = resources.id
      or (resources.owner_id = ${userId}
        and (select owner_id from resources parent where parent.id = resources.parent_id) <> ${userId}))`,
  };
  const ofTypes = types?.length ? [sql<SqlBool>`resources.type in (${sql.join([...new Set(types)])})`] : [];
  return [sql`resources.is_unlisted = 0`, ofView[view], ...ofTypes];
}

/** What a resource is inside, outermost first, stopping below the first thing that the viewer may not view. */
export async function pathTo(db: Db, viewer: Viewer, id: string): Promise<Resource[]> {
  const rows = await selectVisible(db, viewer)
    .innerJoin('resource_ancestors as above', 'above.ancestor_id', 'resources.id')
    .select('above.depth')
    .where('above.resource_id', '=', id)
    .where('above.depth', '>', 0)
    .orderBy('above.depth')
    .execute();
  return rows
    .filter((row, index) => row.depth === index + 1)
    .reverse()
    .map(resourceOf);
}
