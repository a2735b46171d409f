import type { CreateTableBuilder } from 'kysely';
import { type Migration, ownedBy, primary, required } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    warehouses: {
      id: string;
      org_id: string;
      name: string;
      name_key: string;
      created_by: string;
      allows_provisioner_queries: number;
      /** Rises whenever grants change, here or in ClickHouse. Nothing runs until `applied_generation` has caught up. */
      generation: number;
      applied_generation: number;
      /** Why the last attempt to reconcile failed. */
      problem: string | null;
      /** JSON: `Drift[]`. */
      drift: string | null;
      checked_at: number | null;
    };
    /** JSON: the keys of the grants that Aether may have made. Any other that ClickHouse has is drift. */
    warehouse_ledgers: { warehouse_id: string; made: string };
    warehouse_services: { connector_id: string; warehouse_id: string; is_provisioner: number };
    warehouse_users: {
      warehouse_id: string;
      user_id: string;
      sealed_password: string;
      /** Stands for the groups whose roles the user has in ClickHouse. Null while that is being changed. */
      applied_groups: string | null;
    };
    warehouse_choices: { warehouse_id: string; user_id: string; connector_id: string };
    /** The subject is a member or a group. */
    warehouse_grants: { warehouse_id: string; database_name: string; table_name: string; subject_id: string };
    warehouse_tables: {
      warehouse_id: string;
      database_name: string;
      table_name: string;
      is_reviewed: number;
    };
    /** The orgs that have, or once had, a warehouse. */
    warehouse_orgs: { org_id: string };
  }
}

const createWarehouses: Migration['up'] = async ({ schema }) => {
  await schema
    .createTable('warehouses')
    .addColumn('id', 'text', primary)
    .addColumn('org_id', 'text', ownedBy('orgs.id'))
    .addColumn('name', 'text', required)
    .addColumn('name_key', 'text', required)
    .addColumn('created_by', 'text', required)
    .addColumn('allows_provisioner_queries', 'integer', required)
    .addColumn('generation', 'integer', required)
    .addColumn('applied_generation', 'integer', required)
    .addColumn('problem', 'text')
    .addColumn('drift', 'text')
    .addColumn('checked_at', 'bigint')
    .addUniqueConstraint('warehouses_by_name', ['org_id', 'name_key'])
    .execute();
  await schema
    .createTable('warehouse_orgs')
    .addColumn('org_id', 'text', (column) => ownedBy('orgs.id')(column).primaryKey())
    .execute();
  await schema
    .createTable('warehouse_ledgers')
    .addColumn('warehouse_id', 'text', (column) => ownedBy('warehouses.id')(column).primaryKey())
    .addColumn('made', 'text', required)
    .execute();
  await schema
    .createTable('warehouse_services')
    .addColumn('connector_id', 'text', (column) => ownedBy('connectors.id')(column).primaryKey())
    .addColumn('warehouse_id', 'text', ownedBy('warehouses.id'))
    .addColumn('is_provisioner', 'integer', required)
    .execute();
  await schema
    .createIndex('warehouse_services_by_warehouse')
    .on('warehouse_services')
    .column('warehouse_id')
    .execute();
};

const createGrants: Migration['up'] = async ({ schema }) => {
  const inWarehouse = (table: string): CreateTableBuilder<string, 'warehouse_id'> =>
    schema.createTable(table).addColumn('warehouse_id', 'text', ownedBy('warehouses.id'));
  await inWarehouse('warehouse_users')
    .addColumn('user_id', 'text', required)
    .addColumn('sealed_password', 'text', required)
    .addColumn('applied_groups', 'text')
    .addPrimaryKeyConstraint('warehouse_users_key', ['warehouse_id', 'user_id'])
    .execute();
  await inWarehouse('warehouse_choices')
    .addColumn('user_id', 'text', required)
    .addColumn('connector_id', 'text', required)
    .addPrimaryKeyConstraint('warehouse_choices_key', ['warehouse_id', 'user_id'])
    .execute();
  await inWarehouse('warehouse_grants')
    .addColumn('database_name', 'text', required)
    .addColumn('table_name', 'text', required)
    .addColumn('subject_id', 'text', required)
    .addPrimaryKeyConstraint('warehouse_grants_key', [
      'warehouse_id',
      'database_name',
      'table_name',
      'subject_id',
    ])
    .execute();
  await inWarehouse('warehouse_tables')
    .addColumn('database_name', 'text', required)
    .addColumn('table_name', 'text', required)
    .addColumn('is_reviewed', 'integer', required)
    .addPrimaryKeyConstraint('warehouse_tables_key', ['warehouse_id', 'database_name', 'table_name'])
    .execute();
};

export const warehouseMigrations: Migration[] = [
  { name: 'warehouses/1-warehouses', up: createWarehouses },
  { name: 'warehouses/2-grants', up: createGrants },
];
