import { AetherError, notFound } from '../../../common/errors.ts';
import { newId } from '../../../common/ids.ts';
import type { Group } from '../../../common/operations/accounts.ts';
import { DONE } from '../../../common/operations/fields.ts';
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
import { findMember } from './members.ts';

/** An org's groups with their members, Everyone first. */
export async function listGroups(db: Db, orgId: string): Promise<Group[]> {
  const rows = await db
    .selectFrom('groups')
    .leftJoin('group_members', 'group_id', 'id')
    .select(['id', 'name', 'source', 'user_id'])
    .where('org_id', '=', orgId)
    .orderBy('source', 'desc')
    .orderBy('name_key')
    .execute();
  const groups = new Map<string, Group>();
  for (const { user_id, ...row } of rows) {
    const group = groups.get(row.id) ?? { ...row, memberIds: [] };
    if (user_id) group.memberIds.push(user_id);
    groups.set(row.id, group);
  }
  return [...groups.values()];
}

export function groupHandlers(platform: Platform): Handler[] {
  const { groups } = operations;

  /** Changes a group that admins manage, which Everyone is not. */
  function change(call: Call<{ id: string }>, work: (tx: Tx) => Promise<unknown>): Promise<typeof DONE> {
    return call.transact(async (tx) => {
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
      await work(tx);
      call.audit({ name: group.name });
      recheckAccess(platform, tx, call.caller.orgId);
      return DONE;
    });
  }

  return [
    implement(groups.list, {
      effect: 'read',
      needs: () => MEMBER,
      run: async ({ caller }) => ({ items: await listGroups(platform.store.db, caller.orgId) }),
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
          return { ...group, memberIds: [] };
        }).catch(refuseTakenName(name)),
    }),

    implement(groups.rename, {
      effect: 'write',
      needs: () => ORG_ADMIN,
      run(call) {
        const { id, name } = call.input;
        return change(call, (tx) =>
          tx
            .updateTable('groups')
            .set({ name, name_key: nameKey(name) })
            .where('id', '=', id)
            .execute(),
        ).catch(refuseTakenName(name));
      },
    }),

    implement(groups.delete, {
      effect: 'destroy',
      needs: () => ORG_ADMIN,
      run: (call) =>
        change(call, async (tx) => {
          await tx.deleteFrom('grants').where('subject_id', '=', call.input.id).execute();
          await tx.deleteFrom('groups').where('id', '=', call.input.id).execute();
        }),
    }),

    implement(groups.addMember, {
      effect: 'write',
      needs: () => ORG_ADMIN,
      run: (call) =>
        change(call, async (tx) => {
          const row = await membershipRow(tx, call);
          await tx
            .insertInto('group_members')
            .values(row)
            .onConflict((conflict) => conflict.doNothing())
            .execute();
        }),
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
