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
  type Tx,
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
  const changing = (
    operation: (typeof operations.steering)['allow' | 'revoke'],
    write: (tx: Tx, row: { org_id: string; owner_id: string; member_id: string }) => Promise<unknown>,
  ): Handler =>
    implement(operation, {
      effect: 'write',
      needs: () => MEMBER,
      run: ({ input: { memberId }, caller, transact, audit }) =>
        transact(async (tx) => {
          await checkTeammate(tx, caller, memberId);
          await write(tx, { org_id: caller.orgId, owner_id: caller.userId, member_id: memberId });
          audit({ targetId: memberId });
          recheckAccess(platform, tx, caller.orgId);
          return listSteerers(tx, caller);
        }),
    });

  return [
    implement(operations.steering.list, {
      effect: 'read',
      needs: () => MEMBER,
      run: ({ caller }) => listSteerers(platform.store.db, caller),
    }),

    changing(operations.steering.allow, (tx, row) =>
      tx
        .insertInto('standing_steerers')
        .values(row)
        .onConflict((conflict) => conflict.doNothing())
        .execute(),
    ),

    changing(operations.steering.revoke, (tx, row) =>
      tx
        .deleteFrom('standing_steerers')
        .where((where) => where.and(row))
        .execute(),
    ),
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
