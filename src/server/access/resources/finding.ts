// The first resources, in some order, that a viewer may see. The rule costs far more than any filter, so it is
// evaluated for one batch of matches after another, and never for the whole org.
import { type RawBuilder, type Selectable, type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import type { Action } from '../../../common/access/actions.ts';
import { cursorOf, type Db, inOrder, type PageOrder, type Tables } from '../../platform/index.ts';
import { bitsOf, heldBy, type Viewer, withEntriesFor } from '../rule.ts';

export type ResourceRow = Selectable<Tables['resources']> & {
  owner_name: string;
  owner_email: string;
  held: number;
};

type Ids = RawBuilder<{ id: string }>;

export interface Finding {
  viewer: Viewer;
  action: Action;
  /** Conditions on `resources`. */
  filters: RawBuilder<SqlBool>[];
  /** Selects a superset of what the filters pass, if a small one is known. */
  among?: Ids | undefined;
  parentId?: string | undefined;
  order: PageOrder<ResourceRow>;
  cursor: string | undefined;
}

/** With more matches than this, going through the resources in order soon fills a page. */
const FEW = 1000;
const GROWTH = 4;
const MAX_BATCH = 5000;
/** A viewer whose page is not full after this many batches sees little, and it is quicker to start from that. */
const PLAIN_BATCHES = 2;

/** Gives fewer than `wanted` only if there are no more. */
export async function findPermitted(db: Db, finding: Finding, wanted: number): Promise<ResourceRow[]> {
  const { viewer, action, order } = finding;
  const found: ResourceRow[] = [];
  let { among, cursor } = finding;
  for (let batches = 0; ; batches++) {
    if (batches === PLAIN_BATCHES && !finding.parentId && !viewer.adminMode) among ??= withinReach(viewer);
    const size = Math.min(wanted * GROWTH ** batches, MAX_BATCH);
    const batch = inOrder(selectMatches(db, { ...finding, among }), order, cursor).limit(size);
    const judged = db
      .selectFrom(batch.as('resources'))
      .innerJoin('users', 'users.id', 'resources.owner_id')
      .selectAll('resources')
      .select(['users.name as owner_name', 'users.email as owner_email', heldBy(viewer).as('held')]);
    const rows = (await inOrder(judged, order).execute()) as ResourceRow[];
    found.push(...rows.filter(({ org_id, held }) => org_id === viewer.orgId && held & bitsOf([action])));
    const last = rows[size - 1];
    if (!last || found.length >= wanted) return found.slice(0, wanted);
    cursor = cursorOf(order, last);
  }
}

function selectMatches(
  db: Db,
  { viewer, filters, among, parentId }: Finding,
): SelectQueryBuilder<Tables, 'resources', Selectable<Tables['resources']>> {
  const matches = db
    .selectFrom('resources')
    .selectAll()
    .where(sql<SqlBool>`${sql.join(filters, sql` and `)}`);
  // Each start has one condition that an index serves. Given the org's too, SQLite would go through all of the org.
  if (among) return matches.where(sql<SqlBool>`resources.id in (${among})`);
  return parentId ? matches.where('parent_id', '=', parentId) : matches.where('org_id', '=', viewer.orgId);
}

/** All that the rule could give the viewer anything on: what they own, is under an entry of theirs, or follows that. */
function withinReach({ userId }: Viewer): Ids {
  const underEntries = sql`select under.resource_id as id
    from (${withEntriesFor(userId)}) named cross join resource_ancestors under where under.ancestor_id = named.id`;
  return sql`with own as (${underEntries} union all select id from resources where owner_id = ${userId})
    select id from own
    union all select follower.id from own cross join resources follower where follower.follows_id = own.id`;
}

/** Gives the selection back if it is small enough to start from. */
export async function ifFew(db: Db, ids: Ids): Promise<Ids | undefined> {
  const { rows } = await sql<{ count: number }>`
    select count(*) as count from (${ids} limit ${sql.lit(FEW)}) found`.execute(db);
  return (rows[0]?.count ?? 0) < FEW ? ids : undefined;
}
