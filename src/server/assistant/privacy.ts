import { AetherError } from '../../common/errors.ts';
import { holdsAll } from '../access/index.ts';
import type { Caller, Db } from '../platform/index.ts';
import { hasHadWarehouse } from '../warehouses/index.ts';

/** A log holds what tools read, which can be personal results. Admin mode opens none of those. */
export async function refuseAdminMode(db: Db, caller: Caller, id: string): Promise<void> {
  if (!caller.adminMode || !(await hasHadWarehouse(db, caller.orgId))) return;
  if (await holdsAll(db, { ...caller, adminMode: false }, [{ id, action: 'view' }])) return;
  throw onlyForOwner();
}

/** Nor does admin mode share a chat, or an admin could share it with themselves. */
export async function refuseSharingByAdmin(db: Db, by: Caller, id: string): Promise<void> {
  if (!by.adminMode || !(await hasHadWarehouse(db, by.orgId))) return;
  const othersChat = await db
    .selectFrom('resources')
    .select('id')
    .where((where) => where.and({ id, type: 'chat' }))
    .where('owner_id', '<>', by.userId)
    .executeTakeFirst();
  if (othersChat) throw onlyForOwner();
}

function onlyForOwner(): AetherError {
  return new AetherError('forbidden', 'A chat can hold personal results, which admin mode does not open.', {
    remedy: 'Ask its owner to share it.',
  });
}
