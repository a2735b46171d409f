// How orgs, users and memberships come to be.
import { AetherError } from '../../../common/errors.ts';
import { newId } from '../../../common/ids.ts';
import type { Role } from '../../../common/operations/accounts.ts';
import type { Db, Platform, Tx } from '../../platform/index.ts';
import { nameKey } from '../name-key.ts';
import { insertResource } from '../resources/tree.ts';
import type { Membership } from './credentials.ts';
import { endOrgCustody, isGovernedBy } from './custody.ts';
import { addHome } from './homes.ts';
import { SHARED } from './identities.ts';
import { freeSlug } from './slugs.ts';

export interface NewUser {
  name: string;
  email: string;
  /** Null for someone who signs in through a provider. */
  passwordHash: string | null;
}

export async function hasUsers(db: Db): Promise<boolean> {
  return (await db.selectFrom('users').select('id').limit(1).executeTakeFirst()) !== undefined;
}

/** Once there can be other orgs, the caller holds the lock `slugs`. */
export async function createOrg(tx: Tx, name: string, now: number): Promise<string> {
  const id = newId(now);
  await tx
    .insertInto('orgs')
    .values({ id, name, slug: await freeSlug(tx, name), created_at: now })
    .execute();
  await tx
    .insertInto('groups')
    .values({ id: newId(now), org_id: id, name: 'Everyone', name_key: nameKey('Everyone'), source: 'system' })
    .execute();
  return id;
}

export async function createUser(
  tx: Tx,
  user: NewUser & { platformAdmin?: true },
  now: number,
): Promise<string> {
  const id = newId(now);
  const created = await tx
    .insertInto('users')
    .values({
      id,
      email: user.email,
      name: user.name,
      password_hash: user.passwordHash,
      platform_admin: user.platformAdmin ? 1 : 0,
      created_at: now,
    })
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .executeTakeFirst();
  if (!created)
    throw new AetherError('conflict', `${user.email} already has an account.`, { remedy: 'Sign in.' });
  return id;
}

export async function addMember(tx: Tx, member: Membership & { role: Role }, now: number): Promise<void> {
  const added = await tx
    .insertInto('members')
    .values({
      org_id: member.orgId,
      user_id: member.userId,
      role: member.role,
      home_folder_id: await homeFolderOf(tx, member, now),
      joined_at: now,
    })
    .onConflict((conflict) => conflict.doNothing())
    .returning('user_id')
    .executeTakeFirst();
  if (!added)
    throw new AetherError('conflict', 'You are already a member of this org.', { remedy: 'Sign in.' });
  await addHome(tx, member, now);
  if (!(await isGovernedBy(tx, member))) await endOrgCustody(tx, member.userId);
  // An org that they have left may have none of what they do from now on.
  await tx
    .deleteFrom('identities')
    .where('user_id', '=', member.userId)
    .where('realm', 'not in', [SHARED, member.orgId])
    .execute();
  const everyone = await tx
    .selectFrom('groups')
    .select('id')
    .where('org_id', '=', member.orgId)
    .where('source', '=', 'system')
    .executeTakeFirstOrThrow();
  await tx.insertInto('group_members').values({ group_id: everyone.id, user_id: member.userId }).execute();
}

/** Someone who was removed and returns finds their home folder as they left it. */
async function homeFolderOf(tx: Tx, member: Membership, now: number): Promise<string> {
  const earlier = await tx
    .selectFrom('resources')
    .select('id')
    .where('org_id', '=', member.orgId)
    .where('type', '=', 'folder')
    .where('owner_id', '=', member.userId)
    .where('is_home', '=', 1)
    .executeTakeFirst();
  if (earlier) return earlier.id;
  const { name } = await tx
    .selectFrom('users')
    .select('name')
    .where('id', '=', member.userId)
    .executeTakeFirstOrThrow();
  return insertResource(tx, member, { type: 'folder', name: `${name}'s home`, isHome: true }, now);
}

/** Creates the first org and its admin, who is also the platform admin. Succeeds once for an installation. */
export async function createFirstAdmin(
  { store, now }: Platform,
  tx: Tx,
  admin: NewUser & { orgName: string },
): Promise<Membership> {
  await store.lock(tx, 'first-admin');
  if (await hasUsers(tx)) {
    throw new AetherError('conflict', 'This server already has its first admin.', {
      remedy: 'Sign in, or ask an admin for an invite link.',
    });
  }
  const member = {
    orgId: await createOrg(tx, admin.orgName, now()),
    userId: await createUser(tx, { ...admin, platformAdmin: true }, now()),
  };
  await addMember(tx, { ...member, role: 'admin' }, now());
  await tx.deleteFrom('invites').where('org_id', 'is', null).execute();
  return member;
}
