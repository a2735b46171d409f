// Where, and as whom, a member's queries on a warehouse run. Each is decided from the store, so the bus has no part.
import { setTimeout as sleep } from 'node:timers/promises';
import { AetherError } from '../../common/errors.ts';
import type { Warehouse } from '../../common/operations/warehouses.ts';
import type { Caller, Db, Platform } from '../platform/index.ts';
import type { Warehouses } from '../queries/index.ts';
import { userName } from './names.ts';
import type { Reconciler } from './reconciler.ts';
import { digestOfGroups, groupsByMember, passwordOwner, stateOf, type WarehouseRow } from './records.ts';
import { servicesFor } from './services.ts';

type Route = Awaited<ReturnType<Warehouses['route']>>;
type Hindrance = Exclude<Warehouse['state'], 'ready'>;

/** How long a query waits for a change of grants to reach ClickHouse. */
const PATIENCE_MS = 10_000;

const SEE_SETTINGS = 'An admin can see why in Settings, under Warehouses.';

const HINDRANCES: Record<Hindrance, [cause: string, remedy: string]> = {
  off: [
    'warehouses are turned off on this server',
    'Ask its admin to set AETHER_CH_TABLE_PERMISSIONS to true.',
  ],
  pending: ['its grants are being changed', 'Try again in a moment.'],
  failed: ['its grants could not be checked', SEE_SETTINGS],
  drift: ['ClickHouse has grants that were not made here', SEE_SETTINGS],
};

export async function roleOf(db: Db, connectorId: string): ReturnType<Warehouses['roleOf']> {
  const row = await db
    .selectFrom('warehouse_services')
    .select('is_provisioner')
    .where('connector_id', '=', connectorId)
    .executeTakeFirst();
  return row && (row.is_provisioner ? 'provisioner' : 'service');
}

export async function route(
  platform: Platform,
  reconciler: Reconciler,
  caller: Caller,
  connectorId: string,
): Promise<Route> {
  let { row, outcome } = await look(platform, caller, connectorId);
  if (outcome === 'pending') {
    await Promise.race([reconciler.reconcile(row.id, 'changed'), sleep(PATIENCE_MS, null, { ref: false })]);
    ({ row, outcome } = await look(platform, caller, connectorId));
  }
  if (typeof outcome !== 'string') return outcome;
  const [cause, remedy] = HINDRANCES[outcome];
  throw new AetherError('unavailable', `The warehouse ${row.name} runs no queries now, because ${cause}.`, {
    remedy,
  });
}

async function look(
  platform: Platform,
  caller: Caller,
  connectorId: string,
): Promise<{ row: WarehouseRow; outcome: Route | Hindrance }> {
  const { db } = platform.store;
  const { userId } = caller;
  const row = await db
    .selectFrom('warehouses')
    .innerJoin('warehouse_services', 'warehouse_id', 'warehouses.id')
    .selectAll('warehouses')
    .where((where) => where.and({ connector_id: connectorId, org_id: caller.orgId }))
    .executeTakeFirstOrThrow(
      () => new AetherError('unavailable', 'This connector has just left its warehouse.'),
    );
  const serviceId = await chosenService(db, caller, row, connectorId);
  const state = stateOf(platform, row);
  if (state !== 'ready') return { row, outcome: state };

  const groups = digestOfGroups((await groupsByMember(db, caller.orgId, userId)).get(userId) ?? []);
  const user = await db
    .selectFrom('warehouse_users')
    .select('sealed_password')
    .where((where) => where.and({ warehouse_id: row.id, user_id: userId, applied_groups: groups }))
    .executeTakeFirst();
  if (!user) return { row, outcome: 'pending' };
  const password = platform.secrets.open(user.sealed_password, passwordOwner(row.id, userId));
  const generation = `${row.generation}:${groups}`;
  return { row, outcome: { serviceId, user: userName(row.id, userId), password, generation } };
}

async function chosenService(db: Db, caller: Caller, row: WarehouseRow, namedId: string): Promise<string> {
  const { services, serviceId } = await servicesFor(db, caller, row);
  const named = services.find(({ id }) => id === namedId);
  if (named?.isProvisioner && !row.allows_provisioner_queries) {
    throw new AetherError(
      'forbidden',
      `This connector provisions the warehouse ${row.name}, and runs no queries.`,
      {
        remedy: "Choose one of the warehouse's services, or ask an admin to allow queries on this one.",
      },
    );
  }
  if (!named?.isUsable) throw new AetherError('forbidden', 'You may not use this connector.');
  if (serviceId) return serviceId;
  throw new AetherError(
    'conflict',
    `You may use several services of the warehouse ${row.name}, and have chosen none.`,
    {
      remedy: 'Choose one in Settings, under Warehouses, or with `aether warehouses choose-service`.',
      details: { warehouseId: row.id },
    },
  );
}
