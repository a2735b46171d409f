// The shape of the tree: `parent_id` and `resource_ancestors`, which change together and under `lockTree`.
import { type SelectQueryBuilder, sql } from 'kysely';
import { PERSONAL_ACTIONS, type ResourceType } from '../../../common/access/actions.ts';
import { AetherError, notFound } from '../../../common/errors.ts';
import { newId } from '../../../common/ids.ts';
import type { Caller, Db, Store, Tables, Tx } from '../../platform/index.ts';
import { nameKey } from '../name-key.ts';
import { bitsOf, EVERY_ACTION, PRECEDENCE } from '../rule.ts';

const MAX_DEPTH = 64;

export interface NewResource {
  type: ResourceType;
  name: string;
  /** A folder, or the workspace of a run, or the notebook of a table. None for a connector, say. */
  parentId?: string | null | undefined;
  /** For when something outside the store is named after the resource before it is created. */
  id?: string;
  /** For what a feature shows in a place of its own. Lists of all resources, and searches, leave it out. */
  isUnlisted?: boolean;
}

/** Makes changes to an org's tree and sharing take turns, so that each sees the whole of the one before. */
export function lockTree(store: Store, tx: Tx, orgId: string): Promise<void> {
  return store.lock(tx, `tree:${orgId}`);
}

/** The ids of a resource and of everything inside it. */
export function subtreeOf(
  db: Db,
  id: string,
): SelectQueryBuilder<Tables, 'resource_ancestors', { resource_id: string }> {
  return db.selectFrom('resource_ancestors').select('resource_id').where('ancestor_id', '=', id);
}

export async function insertResource(
  tx: Tx,
  owner: Pick<Caller, 'userId' | 'orgId'>,
  {
    type,
    name,
    parentId,
    id = newId(),
    isHome,
    isBuiltIn,
    isUnlisted,
  }: NewResource & { isHome?: true; isBuiltIn?: true },
  now: number,
): Promise<string> {
  await tx
    .insertInto('resources')
    .values({
      id,
      org_id: owner.orgId,
      type,
      name,
      name_key: nameKey(name),
      // Lists by name have folders first, and what is built in last.
      tier: type === 'folder' ? 0 : isBuiltIn ? 2 : 1,
      owner_id: owner.userId,
      is_home: isHome ? 1 : 0,
      is_unlisted: isUnlisted ? 1 : 0,
      version: 0,
      created_at: now,
      updated_at: now,
    })
    .execute();
  await tx.insertInto('resource_ancestors').values({ resource_id: id, ancestor_id: id, depth: 0 }).execute();
  // Owning reaches only the resource itself. This entry is what reaches the things that others put inside it.
  await tx
    .insertInto('grants')
    .values({
      resource_id: id,
      subject_id: owner.userId,
      precedence: PRECEDENCE.member,
      actions: EVERY_ACTION,
    })
    .execute();
  if (parentId) await attach(tx, id, parentId);
  return id;
}

/** The former owner is left with what the parent gives them. What they granted of their home ends. Gives the org. */
export async function changeOwner(tx: Tx, id: string, ownerId: string): Promise<string> {
  const before = await tx
    .selectFrom('resources')
    .select(['owner_id', 'org_id'])
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  const entries = tx.updateTable('grants').where('resource_id', '=', id);
  await tx.updateTable('resources').set({ owner_id: ownerId }).where('id', '=', id).execute();
  await tx.deleteFrom('grants').where('resource_id', '=', id).where('subject_id', '=', ownerId).execute();
  await entries.set({ subject_id: ownerId }).where('subject_id', '=', before.owner_id).execute();
  await entries
    .set({ actions: sql`actions & ${sql.lit(EVERY_ACTION & ~bitsOf(PERSONAL_ACTIONS))}` })
    .where('subject_id', '<>', ownerId)
    .execute();
  return before.org_id;
}

/** Puts a resource, with all that is inside it, under another parent. */
export async function moveResource(tx: Tx, id: string, parentId: string): Promise<void> {
  if (await subtreeOf(tx, id).where('resource_id', '=', parentId).executeTakeFirst()) {
    throw new AetherError('conflict', 'A folder cannot be moved into itself.');
  }
  const above = tx
    .selectFrom('resource_ancestors')
    .select('ancestor_id')
    .where('resource_id', '=', id)
    .where('depth', '>', 0);
  await tx
    .deleteFrom('resource_ancestors')
    .where('resource_id', 'in', subtreeOf(tx, id))
    .where('ancestor_id', 'in', above)
    .execute();
  await attach(tx, id, parentId);
}

async function attach(tx: Tx, id: string, parentId: string): Promise<void> {
  // The caller's permission was checked before the lock, and the parent may have been trashed since.
  await tx
    .selectFrom('resources')
    .select('id')
    .where('id', '=', parentId)
    .where('trashed_at', 'is', null)
    .executeTakeFirstOrThrow(() => notFound('folder'));
  await tx.updateTable('resources').set({ parent_id: parentId }).where('id', '=', id).execute();
  await sql`
    insert into resource_ancestors (resource_id, ancestor_id, depth)
    select below.resource_id, above.ancestor_id, below.depth + above.depth + 1
    from resource_ancestors below cross join resource_ancestors above
    where below.ancestor_id = ${id} and above.resource_id = ${parentId}`.execute(tx);
  const tooDeep = await tx
    .selectFrom('resource_ancestors')
    .select('depth')
    .where('resource_id', 'in', subtreeOf(tx, id))
    .where('depth', '>', MAX_DEPTH)
    .limit(1)
    .executeTakeFirst();
  if (tooDeep) throw new AetherError('invalid_input', `Folders nest at most ${MAX_DEPTH} deep.`);
}
