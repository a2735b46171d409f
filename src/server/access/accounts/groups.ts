import { AetherError, notFound } from '../../../common/errors.ts';
import { newId } from '../../../common/ids.ts';
import { DONE } from '../../../common/operations/fields.ts';
import type { Group } from '../../../common/operations/groups.ts';
import { operations } from '../../../common/operations/index.ts';
import {
  type Call,
  type Db,
  type Handler,
  implement,
  isDuplicate,
  MEMBER,
  ORG_ADMIN,
  type Platform,
  type Tx,
} from '../../platform/index.ts';
import { nameKey } from '../name-key.ts';
import { recheckAccess } from '../recheck.ts';
import { addByHand, lockGroups, stage } from './group-members.ts';
import { findMember } from './members.ts';

/** An org's groups with their members, Everyone first. */
export async function listGroups(db: Db, orgId: string): Promise<Group[]> {
  const rows = await db
    .selectFrom('groups')
    .leftJoin('group_members', 'group_id', 'id')
    .select(['id', 'name', 'source', 'user_id', 'synced_by'])
    .where('org_id', '=', orgId)
    .orderBy((order) => order('source', '=', 'system'), 'desc')
    .orderBy('name_key')
    .execute();
  const groups = new Map<string, Group>();
  for (const { user_id, synced_by, ...row } of rows) {
    const group = groups.get(row.id) ?? { ...row, ...nobody() };
    if (user_id) group.memberIds.push(user_id);
    if (user_id && synced_by) group.syncedIds.push(user_id);
    groups.set(row.id, group);
  }
  return [...groups.values()];
}

function nobody(): Pick<Group, 'memberIds' | 'syncedIds' | 'stagedEmails'> {
  return { memberIds: [], syncedIds: [], stagedEmails: [] };
}

async function withStaged(db: Db, groups: Group[]): Promise<Group[]> {
  const ids = groups.map(({ id }) => id);
  const staged = await db
    .selectFrom('staged_members')
    .selectAll()
    .where('group_id', 'in', ids)
    .orderBy('email')
    .execute();
  const byId = new Map(groups.map((group) => [group.id, group]));
  for (const { group_id, email } of staged) byId.get(group_id)?.stagedEmails.push(email);
  return groups;
}

export function groupHandlers(platform: Platform): Handler[] {
  const { groups } = operations;

  /** Changes a group that admins manage, which Everyone is not. */
  function change(
    call: Call<{ id: string }>,
    work: (tx: Tx, source: Group['source']) => Promise<unknown>,
  ): Promise<typeof DONE> {
    return call.transact(async (tx) => {
      await lockGroups(platform, tx, call.caller.orgId);
      const group = await tx
        .selectFrom('groups')
        .select(['name', 'source'])
        .where((where) => where.and({ id: call.input.id, org_id: call.caller.orgId }))
        .executeTakeFirstOrThrow(() => notFound('group'));
      if (group.source === 'system') {
        throw new AetherError(
          'conflict',
          'Everyone always holds every member, and cannot be changed or deleted.',
        );
      }
      await work(tx, group.source);
      call.audit({ name: group.name });
      recheckAccess(platform, tx, call.caller.orgId);
      return DONE;
    });
  }

  return [
    implement(groups.list, {
      effect: 'read',
      needs: () => MEMBER,
      async run({ caller }) {
        const items = await listGroups(platform.store.db, caller.orgId);
        return { items: caller.role === 'admin' ? await withStaged(platform.store.db, items) : items };
      },
    }),

    implement(groups.create, {
      effect: 'write',
      needs: () => ORG_ADMIN,
      run: ({ input: { name }, caller, transact }) =>
        transact(async (tx) => {
          const group = { id: newId(), name, source: 'manual' as const };
          await tx
            .insertInto('groups')
            .values({ ...group, org_id: caller.orgId, name_key: nameKey(name) })
            .execute();
          return { ...group, ...nobody() };
        }).catch(refuseTakenName(name)),
    }),

    implement(groups.rename, {
      effect: 'write',
      needs: () => ORG_ADMIN,
      run(call) {
        const { id, name } = call.input;
        return change(call, async (tx, source) => {
          if (source === 'sso')
            throw new AetherError('conflict', 'This group has its name from single sign-on.');
          await tx
            .updateTable('groups')
            .set({ name, name_key: nameKey(name) })
            .where('id', '=', id)
            .execute();
        }).catch(refuseTakenName(name));
      },
    }),

    implement(groups.delete, {
      effect: 'destroy',
      needs: () => ORG_ADMIN,
      run: (call) =>
        change(call, async (tx, source) => {
          if (source === 'sso' && !call.input.force) {
            throw new AetherError(
              'conflict',
              'Single sign-on would make this group again, with none of its entries.',
              {
                remedy: 'Delete it with `force` if you mean that.',
              },
            );
          }
          if (source === 'sso') call.audit({ forced: true });
          await tx.deleteFrom('grants').where('subject_id', '=', call.input.id).execute();
          await tx.deleteFrom('groups').where('id', '=', call.input.id).execute();
        }),
    }),

    implement(groups.addMember, {
      effect: 'write',
      needs: () => ORG_ADMIN,
      run: (call) => change(call, async (tx) => addByHand(tx, [await membershipRow(tx, call)])),
    }),

    implement(groups.removeMember, {
      effect: 'write',
      needs: () => ORG_ADMIN,
      run: (call) =>
        change(call, async (tx) => {
          const row = await membershipRow(tx, call);
          await tx
            .deleteFrom('group_members')
            .where((where) => where.and(row))
            .execute();
        }),
    }),

    implement(groups.stage, {
      effect: 'write',
      needs: () => ORG_ADMIN,
      async run(call) {
        const { id, emails } = call.input;
        let added: string[] = [];
        call.audit({ emails });
        await change(call, async (tx) => {
          added = await stage(tx, { orgId: call.caller.orgId, groupId: id }, emails);
        });
        return { added, staged: [...new Set(emails)].filter((email) => !added.includes(email)) };
      },
    }),

    implement(groups.unstage, {
      effect: 'write',
      needs: () => ORG_ADMIN,
      run: (call) =>
        change(call, (tx) => {
          const { id: group_id, email } = call.input;
          call.audit({ email });
          return tx
            .deleteFrom('staged_members')
            .where((where) => where.and({ group_id, email }))
            .execute();
        }),
    }),
  ];
}

async function membershipRow(
  tx: Tx,
  { input, caller, audit }: Call<{ id: string; memberId: string }>,
): Promise<{ group_id: string; user_id: string }> {
  const member = await findMember(tx, { orgId: caller.orgId, userId: input.memberId });
  audit({ member: member.email });
  return { group_id: input.id, user_id: member.userId };
}

function refuseTakenName(name: string): (error: unknown) => never {
  return (error) => {
    if (!isDuplicate(error)) throw error;
    throw new AetherError('conflict', `There is already a group named ${name}.`, {
      remedy: 'Choose another name.',
    });
  };
}
