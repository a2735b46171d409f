import type { Service } from '../../common/operations/warehouses.ts';
import { resourceOf, selectVisible } from '../access/index.ts';
import type { Caller, Db } from '../platform/index.ts';
import type { WarehouseRow } from './records.ts';

export interface Choice {
  services: Service[];
  /** Null if the member may use none, or several and has chosen none of those. */
  serviceId: string | null;
}

/** A warehouse's connectors as one member sees them, and the one that their queries run on. */
export async function servicesFor(db: Db, caller: Caller, row: WarehouseRow): Promise<Choice> {
  const linked = await db
    .selectFrom('warehouse_services')
    .selectAll()
    .where('warehouse_id', '=', row.id)
    .orderBy('connector_id')
    .execute();
  const inWarehouse = db
    .selectFrom('warehouse_services')
    .select('connector_id')
    .where('warehouse_id', '=', row.id);
  const visible = (await selectVisible(db, caller).where('resources.id', 'in', inWarehouse).execute()).map(
    resourceOf,
  );
  const services = linked.map(({ connector_id: id, is_provisioner }): Service => {
    const resource = visible.find((each) => each.id === id);
    const runsQueries = is_provisioner === 0 || row.allows_provisioner_queries === 1;
    const isUsable = runsQueries && Boolean(resource?.actions.includes('use'));
    return { id, name: resource?.name ?? null, isProvisioner: is_provisioner === 1, isUsable };
  });
  const usable = services.filter(({ isUsable }) => isUsable);
  if (usable.length <= 1) return { services, serviceId: usable[0]?.id ?? null };
  const choice = await db
    .selectFrom('warehouse_choices')
    .select('connector_id')
    .where((where) => where.and({ warehouse_id: row.id, user_id: caller.userId }))
    .executeTakeFirst();
  return { services, serviceId: usable.find(({ id }) => id === choice?.connector_id)?.id ?? null };
}
