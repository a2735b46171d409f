import { AetherError } from '../../common/errors.ts';
import { holdsAll } from '../access/index.ts';
import type { Caller, Db } from '../platform/index.ts';
import { hasHadWarehouse } from '../warehouses/index.ts';

/** A log holds what tools read, which can be personal results. Admin mode opens none of those. */
export async function refuseAdminMode(db: Db, caller: Caller, id: string): Promise<void> {
  if (!caller.adminMode || !(await hasHadWarehouse(db, caller.orgId))) return;
  if (await holdsAll(db, { ...caller, adminMode: false }, [{ id, action: 'view' }])) return;
  throw new AetherError('forbidden', 'A chat can hold personal results, which admin mode does not open.', {
    remedy: 'Ask its owner to share it.',
  });
}
