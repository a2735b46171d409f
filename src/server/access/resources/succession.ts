// Giving what a leaving member owns to one who stays.
import type { SelectQueryBuilder } from 'kysely';
import type { ResourceType } from '../../../common/access/actions.ts';
import { MAX_NAME_LENGTH } from '../../../common/operations/fields.ts';
import type { Caller, Db, Tables, Tx } from '../../platform/index.ts';
import { PRECEDENCE } from '../rule.ts';
import type { Resources } from './resources.ts';
import { changeOwner, moveResource } from './tree.ts';

/** A chat is a private conversation, and a run works in its owner's home. */
const PERSONAL_TYPES: ResourceType[] = ['chat', 'run'];

function holdingsOf(db: Db, { orgId, userId }: Caller): SelectQueryBuilder<Tables, 'resources', object> {
  return db
    .selectFrom('resources')
    .where((where) => where.and({ org_id: orgId, owner_id: userId, is_home: 0 }))
    .where('type', 'not in', PERSONAL_TYPES);
}

export function countHoldings(db: Db, member: Caller): Promise<{ type: ResourceType; count: number }[]> {
  return holdingsOf(db, member)
    .select(({ fn }) => ['type', fn.countAll<number>().as('count')])
    .where('trashed_at', 'is', null)
    .groupBy('type')
    .orderBy('type')
    .execute();
}

/** Gives how many changed hands. The caller holds the tree's lock. */
export async function transferHoldings(
  resources: Resources,
  tx: Tx,
  leaver: Caller,
  heir: Caller,
): Promise<number> {
  const owned = await holdingsOf(tx, leaver).select('id').execute();
  for (const { id } of owned) {
    await changeOwner(tx, id, heir.userId);
    await resources.signal(tx, id);
  }
  const atHome = await tx
    .selectFrom('resources')
    .select('id')
    .where('parent_id', '=', leaver.homeFolderId)
    .execute();
  if (atHome.length > 0) {
    const folderId = await createStandIn(resources, tx, leaver, heir);
    for (const { id } of atHome) await moveResource(tx, id, folderId);
  }
  return owned.length;
}

/** A folder in the heir's home that is shared as the leaver's home was, and with nobody else. */
async function createStandIn(resources: Resources, tx: Tx, leaver: Caller, heir: Caller): Promise<string> {
  const name = `From ${leaver.name}`.slice(0, MAX_NAME_LENGTH).toWellFormed();
  const { id } = await resources.create(tx, heir, { type: 'folder', name, parentId: heir.homeFolderId });
  const sharingOf = ({ homeFolderId, userId }: Caller): Promise<Tables['grants'][]> =>
    tx
      .selectFrom('grants')
      .selectAll()
      .where('resource_id', '=', homeFolderId)
      .where('subject_id', 'not in', [userId, heir.userId])
      .execute();
  const entries = await sharingOf(leaver);
  const namesEveryone = entries.some(({ precedence }) => precedence === PRECEDENCE.everyone);
  if (!namesEveryone && (await sharingOf(heir)).length > 0) {
    const everyone = await tx
      .selectFrom('groups')
      .select('id')
      .where((where) => where.and({ org_id: heir.orgId, source: 'system' }))
      .executeTakeFirstOrThrow();
    entries.push({ resource_id: id, subject_id: everyone.id, precedence: PRECEDENCE.everyone, actions: 0 });
  }
  for (const entry of entries)
    await tx
      .insertInto('grants')
      .values({ ...entry, resource_id: id })
      .execute();
  return id;
}
