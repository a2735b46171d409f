// What the handlers that change a warehouse share.
import { notFound } from '../../common/errors.ts';
import { type Call, type Caller, type Need, ORG_ADMIN, type Tx } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import { readWarehouse } from './records.ts';

/** A warehouse of another org is not found. */
export function asAdmin({ platform }: Parts): (input: { id: string }, caller: Caller) => Promise<Need> {
  return async ({ id }, caller) => {
    if ((await readWarehouse(platform.store.db, id))?.org_id !== caller.orgId) throw notFound('warehouse');
    return ORG_ADMIN;
  };
}

/** Runs `work` while holding the warehouse's row, so that changes take turns. */
export function change(
  { input: { id }, transact, audit }: Call<{ id: string }>,
  work: (tx: Tx) => Promise<unknown>,
): Promise<void> {
  return transact(async (tx) => {
    const { name } = await tx
      .updateTable('warehouses')
      .set(({ ref }) => ({ generation: ref('generation') }))
      .where('id', '=', id)
      .returning('name')
      .executeTakeFirstOrThrow(() => notFound('warehouse'));
    audit({ warehouse: name });
    await work(tx);
  });
}
