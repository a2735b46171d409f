import { AetherError, notFound } from '../../common/errors.ts';
import type { ParsedInputOf } from '../../common/operations/contract.ts';
import { type Warehouse, warehouseOperations } from '../../common/operations/warehouses.ts';
import { type Call, type Handler, implement, type Tx } from '../platform/index.ts';
import { listTables, markReviewed } from './catalog.ts';
import { asAdmin, change } from './changing.ts';
import type { Parts } from './parts.ts';
import type { Reconciler } from './reconciler.ts';
import { inBatches, raiseGeneration } from './records.ts';
import { getWarehouse } from './showing.ts';

const { warehouses } = warehouseOperations;

type Grants = ParsedInputOf<typeof warehouses.grant>;

async function nameOfSubject(tx: Tx, org_id: string, id: string): Promise<string> {
  const group = tx.selectFrom('groups').select('name');
  const member = tx.selectFrom('members').innerJoin('users', 'users.id', 'user_id').select('email as name');
  const subject =
    (await group.where((where) => where.and({ org_id, id })).executeTakeFirst()) ??
    (await member.where((where) => where.and({ org_id, user_id: id })).executeTakeFirst());
  if (!subject) throw notFound('member or group');
  return subject.name;
}

/** A misspelt name must not pass for a change that was made. */
function refuseUnknown({ database, tables }: Omit<Grants, 'subjectId'>, known: Set<string>): void {
  const unknown = tables.find((table) => !known.has(table));
  if (unknown === undefined) return;
  throw new AetherError('invalid_input', `tables: the warehouse has no table ${database}.${unknown}.`, {
    remedy: 'Give exact names. For a table that has just been made, reconcile the warehouse first.',
  });
}

async function grant(tx: Tx, input: Grants): Promise<void> {
  const { id, database, tables, subjectId } = input;
  refuseUnknown(input, await markReviewed(tx, id, database, tables));
  const common = { warehouse_id: id, database_name: database, subject_id: subjectId };
  for (const batch of inBatches(tables)) {
    await tx
      .insertInto('warehouse_grants')
      .values(batch.map((table_name) => ({ ...common, table_name })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

async function revoke(tx: Tx, input: Grants): Promise<void> {
  const { id, database, tables, subjectId } = input;
  const revoked = await tx
    .deleteFrom('warehouse_grants')
    .where((where) => where.and({ warehouse_id: id, database_name: database, subject_id: subjectId }))
    .where('table_name', 'in', tables)
    .returning('table_name')
    .execute();
  const known = await markReviewed(tx, id, database, tables);
  refuseUnknown(input, new Set([...known, ...revoked.map((row) => row.table_name)]));
}

export function grantHandlers(parts: Parts, reconciler: Reconciler): Handler[] {
  const { platform } = parts;
  const needs = asAdmin(parts);

  async function changeGrants(call: Call<Grants>, write: typeof grant): Promise<Warehouse> {
    const { id, database, tables, subjectId } = call.input;
    await change(call, async (tx) => {
      call.audit({ subject: await nameOfSubject(tx, call.caller.orgId, subjectId), database, tables });
      await write(tx, call.input);
      await raiseGeneration(tx, id);
    });
    await reconciler.reconcile(id, 'now');
    return getWarehouse(platform, call.caller, id);
  }

  return [
    implement(warehouses.tables, {
      effect: 'read',
      needs,
      async run({ input: { id, status } }) {
        const all = await listTables(platform.store.db, id);
        return { items: all.filter((table) => !status || table.status === status) };
      },
    }),
    implement(warehouses.grant, { effect: 'write', needs, run: (call) => changeGrants(call, grant) }),
    implement(warehouses.revoke, { effect: 'write', needs, run: (call) => changeGrants(call, revoke) }),
    implement(warehouses.dismiss, {
      effect: 'write',
      needs,
      async run(call) {
        const { id, database, tables } = call.input;
        call.audit({ database, tables });
        await change(call, async (tx) =>
          refuseUnknown(call.input, await markReviewed(tx, id, database, tables)),
        );
        return getWarehouse(platform, call.caller, id);
      },
    }),
  ];
}
