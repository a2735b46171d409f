import { AetherError, notFound } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { DONE } from '../../common/operations/fields.ts';
import { warehouseOperations } from '../../common/operations/warehouses.ts';
import { nameKey } from '../access/index.ts';
import {
  type Handler,
  implement,
  isDuplicate,
  MEMBER,
  may,
  type Need,
  ORG_ADMIN,
  type Tx,
} from '../platform/index.ts';
import { asAdmin, change } from './changing.ts';
import { prefixOf } from './names.ts';
import type { Parts } from './parts.ts';
import type { Reconciler } from './reconciler.ts';
import { raiseGeneration } from './records.ts';
import { getWarehouse, listWarehouses } from './showing.ts';

const { warehouses } = warehouseOperations;

/** Its saved user will be acted as, or put out of use. */
function mayTake(connectorId: string): Need[] {
  return [may('use', 'connector', connectorId), may('edit', 'connector', connectorId)];
}

function refuseNamesake(error: unknown): never {
  throw isDuplicate(error) ? new AetherError('conflict', 'Another warehouse has that name.') : error;
}

/** Does nothing to a connector that is in this warehouse already. */
async function link({ resources }: Parts, tx: Tx, warehouse_id: string, connector_id: string): Promise<void> {
  await resources.touch(tx, connector_id);
  const { kind, warehouse_id: present } = await tx
    .selectFrom('connectors')
    .leftJoin('warehouse_services', 'connector_id', 'connectors.id')
    .select(['kind', 'warehouse_id'])
    .where('connectors.id', '=', connector_id)
    .executeTakeFirstOrThrow(() => notFound('connector'));
  if (kind !== 'clickhouse')
    throw new AetherError('invalid_input', 'A warehouse takes only ClickHouse connectors.');
  if (present === warehouse_id) return;
  if (present) throw new AetherError('conflict', 'That connector is in another warehouse.');
  await tx
    .insertInto('warehouse_services')
    .values({ warehouse_id, connector_id, is_provisioner: 0 })
    .execute();
}

/** All who may use the connector would otherwise become its saved user, whom nobody chose for them. */
async function unlink({ resources, queries }: Parts, tx: Tx, connectorId: string): Promise<void> {
  await resources.touch(tx, connectorId);
  await tx.deleteFrom('warehouse_services').where('connector_id', '=', connectorId).execute();
  await queries().forgetLogin(tx, connectorId);
}

async function setProvisioner(parts: Parts, tx: Tx, id: string, connectorId: string): Promise<void> {
  await link(parts, tx, id, connectorId);
  const services = tx.updateTable('warehouse_services').where('warehouse_id', '=', id);
  await services.set({ is_provisioner: 0 }).execute();
  await services.set({ is_provisioner: 1 }).where('connector_id', '=', connectorId).execute();
  await raiseGeneration(tx, id);
}

export function readingHandlers({ platform }: Parts): Handler[] {
  return [
    implement(warehouses.list, {
      effect: 'read',
      needs: () => MEMBER,
      run: async ({ caller }) => ({
        items: await listWarehouses(platform, caller),
        enabled: platform.config.chTablePermissions,
      }),
    }),
    implement(warehouses.get, {
      effect: 'read',
      needs: () => MEMBER,
      run: ({ input, caller }) => getWarehouse(platform, caller, input.id),
    }),
  ];
}

export function creationHandler(parts: Parts, reconciler: Reconciler): Handler {
  const { platform } = parts;
  return implement(warehouses.create, {
    effect: 'write',
    needs: ({ provisionerId }) => [...mayTake(provisionerId), ORG_ADMIN],
    async run({ input: { name, provisionerId }, caller, transact, audit }) {
      if (!platform.config.chTablePermissions) {
        throw new AetherError('conflict', 'Warehouses are turned off on this server.', {
          remedy: 'Set AETHER_CH_TABLE_PERMISSIONS to true.',
        });
      }
      const id = newId();
      const org_id = caller.orgId;
      audit({ targetId: id, warehouse: name, provisionerId });
      await transact(async (tx) => {
        const fresh = { allows_provisioner_queries: 0, generation: 0, applied_generation: 0 };
        await tx
          .insertInto('warehouses')
          .values({ id, org_id, name, name_key: nameKey(name), created_by: caller.userId, ...fresh })
          .execute();
        await tx
          .insertInto('warehouse_orgs')
          .values({ org_id })
          .onConflict((conflict) => conflict.doNothing())
          .execute();
        await setProvisioner(parts, tx, id, provisionerId);
      }).catch(refuseNamesake);
      await reconciler.reconcile(id, 'now');
      return getWarehouse(platform, caller, id);
    },
  });
}

export function warehouseHandlers(parts: Parts, reconciler: Reconciler): Handler[] {
  const { platform } = parts;
  const needs = asAdmin(parts);
  return [
    implement(warehouses.update, {
      effect: 'write',
      needs: async (input, caller) => [
        await needs(input, caller),
        ...(input.provisionerId ? mayTake(input.provisionerId) : []),
      ],
      async run(call) {
        const { id, name, provisionerId, allowProvisionerQueries: allows } = call.input;
        call.audit({ provisionerId, allowProvisionerQueries: allows });
        await change(call, async (tx) => {
          const row = tx.updateTable('warehouses').where('id', '=', id);
          if (name) await row.set({ name, name_key: nameKey(name) }).execute();
          if (allows !== undefined) await row.set({ allows_provisioner_queries: Number(allows) }).execute();
          if (provisionerId) await setProvisioner(parts, tx, id, provisionerId);
        }).catch(refuseNamesake);
        if (provisionerId) await reconciler.reconcile(id, 'now');
        return getWarehouse(platform, call.caller, id);
      },
    }),
    implement(warehouses.reconcile, {
      effect: 'write',
      needs,
      async run({ input: { id, repair }, caller, audit }) {
        audit({ repair });
        await reconciler.reconcile(id, repair ? 'repair' : 'now');
        return getWarehouse(platform, caller, id);
      },
    }),
    implement(warehouses.delete, {
      effect: 'destroy',
      needs,
      async run(call) {
        const { id, force } = call.input;
        await reconciler.dismantle(id, async (problem) => {
          if (problem && !force) {
            throw new AetherError('conflict', `Its users and roles could not be dropped. ${problem}`, {
              remedy: `Mend that, or force the deletion and drop those named ${prefixOf(id)}… yourself.`,
            });
          }
          if (problem) call.audit({ leftBehind: prefixOf(id) });
          await change(call, async (tx) => {
            const services = tx.selectFrom('warehouse_services').selectAll().where('warehouse_id', '=', id);
            for (const { connector_id } of await services.execute()) await unlink(parts, tx, connector_id);
            await tx.deleteFrom('warehouses').where('id', '=', id).execute();
          });
        });
        return DONE;
      },
    }),
  ];
}

export function serviceHandlers(parts: Parts): Handler[] {
  const { platform } = parts;
  const needs = asAdmin(parts);
  return [
    implement(warehouses.addService, {
      effect: 'write',
      needs: async (input, caller) => [await needs(input, caller), ...mayTake(input.connectorId)],
      async run(call) {
        const { id, connectorId } = call.input;
        call.audit({ connectorId });
        await change(call, (tx) => link(parts, tx, id, connectorId));
        return getWarehouse(platform, call.caller, id);
      },
    }),
    implement(warehouses.removeService, {
      effect: 'destroy',
      needs,
      async run(call) {
        const { id, connectorId } = call.input;
        call.audit({ connectorId });
        await change(call, async (tx) => {
          const { is_provisioner } = await tx
            .selectFrom('warehouse_services')
            .select('is_provisioner')
            .where((where) => where.and({ warehouse_id: id, connector_id: connectorId }))
            .executeTakeFirstOrThrow(() => notFound('service'));
          if (is_provisioner)
            throw new AetherError('conflict', 'That is the provisioner.', {
              remedy: 'Choose another first.',
            });
          await unlink(parts, tx, connectorId);
        });
        return getWarehouse(platform, call.caller, id);
      },
    }),
    implement(warehouses.chooseService, {
      effect: 'write',
      needs: ({ connectorId }) => may('use', 'connector', connectorId),
      async run(call) {
        const { id, connectorId: connector_id } = call.input;
        const { services } = await getWarehouse(platform, call.caller, id);
        if (!services.some((service) => service.id === connector_id && service.isUsable))
          throw new AetherError('invalid_input', 'That connector runs no queries for this warehouse.');
        await change(call, (tx) =>
          tx
            .insertInto('warehouse_choices')
            .values({ warehouse_id: id, user_id: call.caller.userId, connector_id })
            .onConflict((conflict) =>
              conflict.columns(['warehouse_id', 'user_id']).doUpdateSet({ connector_id }),
            )
            .execute(),
        );
        return getWarehouse(platform, call.caller, id);
      },
    }),
  ];
}
