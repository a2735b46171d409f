import { AetherError, notFound } from '../../../common/errors.ts';
import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import {
  type Caller,
  type Db,
  type Handler,
  implement,
  iso,
  MEMBER,
  ORG_ADMIN,
  type Platform,
  type Tx,
} from '../../platform/index.ts';
import { recheckAccess } from '../recheck.ts';
import type { Resources } from '../resources/resources.ts';
import { countHoldings, transferHoldings } from '../resources/succession.ts';
import { callerFor, type Membership } from './credentials.ts';
import { keepPlatformAdmin } from './platform-admins.ts';

export async function findMember(db: Db, member: Membership): Promise<Caller> {
  const found = await callerFor(db, member);
  if (!found) throw notFound('member');
  return found;
}

export function memberHandlers(platform: Platform, resources: Resources): Handler[] {
  const { store } = platform;
  return [
    implement(operations.members.list, {
      effect: 'read',
      needs: () => MEMBER,
      async run({ caller }) {
        const rows = await store.db
          .selectFrom('members')
          .innerJoin('users', 'users.id', 'user_id')
          .select(['id', 'name', 'email', 'role', 'joined_at'])
          .where('org_id', '=', caller.orgId)
          .execute();
        const items = rows.map(({ joined_at, ...member }) => ({ ...member, joinedAt: iso(joined_at) }));
        return { items: items.sort((a, b) => a.name.localeCompare(b.name)) };
      },
    }),

    implement(operations.members.setRole, {
      effect: 'write',
      needs: () => ORG_ADMIN,
      run: ({ input, caller, transact, audit }) =>
        transact(async (tx) => {
          const member = await findMember(tx, { orgId: caller.orgId, userId: input.id });
          if (input.role !== 'admin') await endAdminRights(platform, tx, member);
          await tx
            .updateTable('members')
            .set({ role: input.role })
            .where((where) => where.and({ org_id: member.orgId, user_id: member.userId }))
            .execute();
          audit({ role: input.role });
          return DONE;
        }),
    }),

    implement(operations.members.holdings, {
      effect: 'read',
      needs: () => ORG_ADMIN,
      async run({ input, caller }) {
        const member = await findMember(store.db, { orgId: caller.orgId, userId: input.id });
        return { items: await countHoldings(store.db, member) };
      },
    }),

    implement(operations.members.remove, {
      effect: 'destroy',
      needs: () => ORG_ADMIN,
      run: ({ input, caller, transact, audit }) =>
        transact(async (tx) => {
          await resources.lockTree(tx, caller.orgId);
          const member = await findMember(tx, { orgId: caller.orgId, userId: input.id });
          const heir =
            input.transferTo === undefined
              ? undefined
              : await findMember(tx, { orgId: caller.orgId, userId: input.transferTo });
          if (heir?.userId === member.userId)
            throw new AetherError('invalid_input', 'transferTo: must be a member who stays.');
          await endAdminRights(platform, tx, member);
          await resources.runRemovalHooks(tx, member, { by: caller, heir });
          const transferred = heir && (await transferHoldings(resources, tx, member, heir));
          await removeMember(tx, member);
          if (member.platformAdmin) await keepPlatformAdmin(platform, tx);
          audit({ name: member.name, transferTo: heir?.email, transferred });
          return DONE;
        }),
    }),
  ];
}

/** Refuses to leave an org without an admin, and revokes the links by which this one could return. */
async function endAdminRights(platform: Platform, tx: Tx, { orgId, userId }: Membership): Promise<void> {
  await platform.store.lock(tx, `admins:${orgId}`);
  await tx
    .selectFrom('members')
    .select('user_id')
    .where((where) => where.and({ org_id: orgId, role: 'admin' }))
    .where('user_id', '<>', userId)
    .executeTakeFirstOrThrow(
      () =>
        new AetherError('conflict', 'An org needs at least one admin.', {
          remedy: 'Make someone else an admin first.',
        }),
    );
  for (const table of ['invites', 'tickets'] as const)
    await tx.deleteFrom(table).where('org_id', '=', orgId).where('created_by', '=', userId).execute();
  recheckAccess(platform, tx, orgId);
}

/** Their sign-ins and tokens go with the membership row. Their entries on what they own stay, for their return. */
async function removeMember(tx: Tx, { orgId, userId }: Membership): Promise<void> {
  const groups = tx.selectFrom('groups').select('id').where('org_id', '=', orgId);
  const othersResources = tx
    .selectFrom('resources')
    .select('id')
    .where('org_id', '=', orgId)
    .where('owner_id', '<>', userId);
  await tx
    .deleteFrom('group_members')
    .where('user_id', '=', userId)
    .where('group_id', 'in', groups)
    .execute();
  await tx
    .deleteFrom('grants')
    .where('subject_id', '=', userId)
    .where('resource_id', 'in', othersResources)
    .execute();
  await tx
    .deleteFrom('tickets')
    .where((where) => where.and({ org_id: orgId, user_id: userId }))
    .execute();
  await tx
    .deleteFrom('members')
    .where((where) => where.and({ org_id: orgId, user_id: userId }))
    .execute();
}
