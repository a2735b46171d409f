// Reading resources as one viewer sees them.
import { type Selectable, type SelectQueryBuilder, sql } from 'kysely';
import type { ResourceType } from '../../../common/access/actions.ts';
import type { Resource } from '../../../common/operations/resources.ts';
import {
  type Db,
  iso,
  type Page,
  type PageOrder,
  type PageRequest,
  readPage,
  type Tables,
} from '../../platform/index.ts';
import { nameKey } from '../name-key.ts';
import { actionsOf, entryNames, heldBy, permits, type Viewer } from '../rule.ts';
import { holdsWord, wordsOf } from '../words.ts';

export type ResourceRow = Selectable<Tables['resources']> & {
  owner_name: string;
  owner_email: string;
  held: number;
};
export type ResourceQuery = SelectQueryBuilder<Tables, 'resources' | 'users', ResourceRow>;

export interface ResourceFilter extends PageRequest {
  view: 'all' | 'recent' | 'shared' | 'trash';
  parentId?: string | undefined;
  types?: ResourceType[] | undefined;
  search?: string | undefined;
  name?: string | undefined;
}

function selectPermitted(db: Db, viewer: Viewer, action: 'view' | 'delete'): ResourceQuery {
  return db
    .selectFrom('resources')
    .innerJoin('users', 'users.id', 'resources.owner_id')
    .selectAll('resources')
    .select(['users.name as owner_name', 'users.email as owner_email', heldBy(viewer).as('held')])
    .where(permits(viewer, action));
}

/** Every resource outside the trash that a viewer may view. Join a feature's table to it, and map with `resourceOf`. */
export function selectVisible(db: Db, viewer: Viewer): ResourceQuery {
  return selectPermitted(db, viewer, 'view').where('resources.trashed_at', 'is', null);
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

const ORDER_OF = {
  all: BY_NAME,
  shared: BY_NAME,
  recent: latestBy('updated_at'),
  trash: latestBy('trashed_at'),
};

export async function listResources(db: Db, viewer: Viewer, filter: ResourceFilter): Promise<Page<Resource>> {
  let query = selectView(db, viewer, filter.view).where('resources.is_unlisted', '=', 0);
  if (filter.parentId) query = query.where('resources.parent_id', '=', filter.parentId);
  if (filter.types?.length) query = query.where('resources.type', 'in', [...new Set(filter.types)]);
  if (filter.name !== undefined) query = query.where('resources.name_key', '=', nameKey(filter.name));
  for (const word of wordsOf(filter.search ?? '')) query = query.where(holdsWord('resources.name_key', word));
  const page = await readPage(query, ORDER_OF[filter.view], filter);
  return { ...page, items: page.items.map(resourceOf) };
}

function selectView(db: Db, viewer: Viewer, view: ResourceFilter['view']): ResourceQuery {
  switch (view) {
    case 'all':
      return selectVisible(db, viewer);
    case 'recent':
      return selectVisible(db, viewer).where('resources.is_home', '=', 0);
    case 'shared': {
      const named = db
        .selectFrom('grants')
        .select('resource_id')
        .where(entryNames(sql.val(viewer.userId)));
      return selectVisible(db, viewer)
        .where('resources.owner_id', '<>', viewer.userId)
        .where('resources.id', 'in', named);
    }
    case 'trash':
      // What was trashed itself, and the viewer's own things that went along with someone else's folder.
      return selectPermitted(db, viewer, 'delete')
        .where('resources.trashed_at', 'is not', null)
        .where(sql<boolean>`(resources.trashed_with = resources.id or (resources.owner_id = ${viewer.userId}
          and (select owner_id from resources parent where parent.id = resources.parent_id) <> ${viewer.userId}))`);
  }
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
