// The teammates whom a member lets steer all their runs. The permission rule reads these rows.
import { AetherError, notFound } from '../../../common/errors.ts';
import type { Person } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import {
  type Caller,
  type Db,
  type Handler,
  implement,
  MEMBER,
  type Migration,
  type Platform,
  required,
} from '../../platform/index.ts';
import { recheckAccess } from '../recheck.ts';

declare module '../../platform/index.ts' {
  interface Tables {
    standing_steerers: { org_id: string; owner_id: string; member_id: string };
  }
}

export const steeringMigration: Migration = {
  name: 'access/6-standing-steerers',
  async up({ schema }): Promise<void> {
    let table = schema
      .createTable('standing_steerers')
      .addColumn('org_id', 'text', required)
      .addColumn('owner_id', 'text', required)
      .addColumn('member_id', 'text', required)
      .addPrimaryKeyConstraint('standing_steerers_key', ['org_id', 'owner_id', 'member_id']);
    for (const column of ['owner_id', 'member_id'] as const) {
      table = table.addForeignKeyConstraint(
        `standing_steerers_${column}`,
        ['org_id', column],
        'members',
        ['org_id', 'user_id'],
        (key) => key.onDelete('cascade'),
      );
    }
    await table.execute();
  },
};

export function steeringHandlers(platform: Platform): Handler[] {
  return [
    implement(operations.steering.list, {
      effect: 'read',
      needs: () => MEMBER,
      run: ({ caller }) => listSteerers(platform.store.db, caller),
    }),

    implement(operations.steering.allow, {
      effect: 'write',
      needs: () => MEMBER,
      run: ({ input: { memberId }, caller, transact, audit }) =>
        transact(async (tx) => {
          await checkTeammate(tx, caller, memberId);
          await tx
            .insertInto('standing_steerers')
            .values({ org_id: caller.orgId, owner_id: caller.userId, member_id: memberId })
            .onConflict((conflict) => conflict.doNothing())
            .execute();
          audit({ targetId: memberId });
          recheckAccess(platform, tx, caller.orgId);
          return listSteerers(tx, caller);
        }),
    }),

    implement(operations.steering.revoke, {
      effect: 'write',
      needs: () => MEMBER,
      run: ({ input: { memberId }, caller, transact, audit }) =>
        transact(async (tx) => {
          await checkTeammate(tx, caller, memberId);
          await tx
            .deleteFrom('standing_steerers')
            .where((where) =>
              where.and({ org_id: caller.orgId, owner_id: caller.userId, member_id: memberId }),
            )
            .execute();
          audit({ targetId: memberId });
          recheckAccess(platform, tx, caller.orgId);
          return listSteerers(tx, caller);
        }),
    }),
  ];
}

async function checkTeammate(db: Db, caller: Caller, memberId: string): Promise<void> {
  if (memberId === caller.userId) throw new AetherError('invalid_input', 'You always steer your own runs.');
  await db
    .selectFrom('members')
    .select('user_id')
    .where((where) => where.and({ org_id: caller.orgId, user_id: memberId }))
    .executeTakeFirstOrThrow(() => notFound('member'));
}

async function listSteerers(db: Db, caller: Caller): Promise<{ items: Person[] }> {
  const items = await db
    .selectFrom('standing_steerers')
    .innerJoin('users', 'users.id', 'member_id')
    .select(['users.id', 'users.name', 'users.email'])
    .where((where) => where.and({ org_id: caller.orgId, owner_id: caller.userId }))
    .orderBy('users.name')
    .execute();
  return { items };
}
