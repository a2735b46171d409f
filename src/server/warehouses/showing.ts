// Warehouses as the API gives them.
import { notFound } from '../../common/errors.ts';
import type { Warehouse } from '../../common/operations/warehouses.ts';
import { type Caller, iso, type Platform } from '../platform/index.ts';
import { userName } from './names.ts';
import { stateOf, type WarehouseRow } from './records.ts';
import { servicesFor } from './services.ts';

/** An admin sees all of the org's. A member sees those with a connector that they may view, and only such connectors. */
export async function listWarehouses(platform: Platform, caller: Caller, id?: string): Promise<Warehouse[]> {
  const rows = await platform.store.db
    .selectFrom('warehouses')
    .selectAll()
    .where((where) => where.and({ org_id: caller.orgId, id }))
    .orderBy('name_key')
    .execute();
  const all = await Promise.all(rows.map((row) => show(platform, caller, row)));
  return all.filter(({ services }) => caller.role === 'admin' || services.length > 0);
}

export async function getWarehouse(platform: Platform, caller: Caller, id: string): Promise<Warehouse> {
  const [warehouse] = await listWarehouses(platform, caller, id);
  if (!warehouse) throw notFound('warehouse');
  return warehouse;
}

async function show(platform: Platform, caller: Caller, row: WarehouseRow): Promise<Warehouse> {
  const { db } = platform.store;
  const { services, serviceId } = await servicesFor(db, caller, row);
  const forMembers = {
    id: row.id,
    name: row.name,
    state: stateOf(platform, row),
    problem: null,
    drift: [],
    checkedAt: iso(row.checked_at),
    allowProvisionerQueries: row.allows_provisioner_queries === 1,
    services: services.filter(({ name }) => name !== null),
    serviceId,
    user: userName(row.id, caller.userId),
    newTables: 0,
  };
  if (caller.role !== 'admin') return forMembers;
  const { count } = await db
    .selectFrom('warehouse_tables')
    .select(({ fn }) => fn.countAll().as('count'))
    .where((where) => where.and({ warehouse_id: row.id, is_reviewed: 0 }))
    .executeTakeFirstOrThrow();
  const drift = JSON.parse(row.drift ?? '[]');
  return { ...forMembers, services, problem: row.problem, drift, newTables: Number(count) };
}
