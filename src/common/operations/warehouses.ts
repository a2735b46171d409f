import * as z from 'zod';
import { noun } from './contract.ts';
import { done, id, idOf, listOf, name, noInput, timestamp } from './fields.ts';

export const MAX_OBJECT_NAME_LENGTH = 255;

const service = z.object({
  id: id.describe("The connector's id"),
  name: z.string().nullable().describe('Null if it is in the trash, or you may not view it'),
  isProvisioner: z.boolean(),
  isUsable: z.boolean().describe('Whether your queries may run on it'),
});
export type Service = z.infer<typeof service>;

const drift = z.object({
  grantee: z.string().describe('The ClickHouse user or role'),
  subjectId: id.describe('The member or group that it stands for'),
  grant: z.string().describe('What it holds, such as `SELECT ON shop.*`'),
});
export type Drift = z.infer<typeof drift>;

const warehouse = z.object({
  id,
  name: z.string(),
  state: z.enum(['ready', 'pending', 'failed', 'drift', 'off']).describe('Queries run only when it is ready'),
  problem: z.string().nullable().describe('Why it failed. Shown to admins alone'),
  drift: z.array(drift).describe('Grants that Aether did not make. Shown to admins alone'),
  checkedAt: timestamp.nullable(),
  allowProvisionerQueries: z.boolean(),
  services: z.array(service),
  serviceId: id.nullable().describe('Where your queries run. Null if you have none, or have yet to choose'),
  user: z.string().describe('Your own ClickHouse user'),
  newTables: z.int().describe('How many tables wait for review. Shown to admins alone'),
});
export type Warehouse = z.infer<typeof warehouse>;

const warehouseTable = z.object({
  database: z.string(),
  table: z.string(),
  status: z
    .enum(['new', 'reviewed', 'missing'])
    .describe('`new` until it is granted or dismissed; `missing` if it has grants but is gone'),
  subjectIds: z.array(id).describe('The members and groups that may read it'),
});
export type WarehouseTable = z.infer<typeof warehouseTable>;

const objectName = z
  .string()
  .min(1)
  .max(MAX_OBJECT_NAME_LENGTH)
  .refine((text) => !text.includes('\0'), 'must have no NUL character');

const target = z.object({ id: idOf('warehouse') });
const ofService = target.extend({ connectorId: idOf('connector') });
const ofTables = target.extend({
  database: objectName,
  tables: z.array(objectName).min(1).max(5000).describe('Exact names: there are no wildcards'),
});
const ofGrants = ofTables.extend({ subjectId: idOf('subject') });

const provisionerId = idOf('connector').describe(
  'A ClickHouse connector whose user may create users and roles, and grant SELECT',
);

const warehouses = noun('warehouses', {
  create: {
    route: 'POST /warehouses',
    summary: 'Give each member a ClickHouse user of their own, through a connector that may create users',
    input: z.object({ name, provisionerId }),
    output: warehouse,
    cli: { args: ['name'] },
  },
  list: {
    route: 'GET /warehouses',
    summary: 'List the warehouses that have a connector which you may view. An admin gets all',
    input: noInput,
    output: listOf(warehouse).extend({ enabled: z.boolean().describe('AETHER_CH_TABLE_PERMISSIONS') }),
    cli: { columns: ['id', 'name', 'state', 'newTables'] },
  },
  get: {
    route: 'GET /warehouses/{id}',
    summary: 'Show a warehouse, with its services, state and drift',
    input: target,
    output: warehouse,
  },
  update: {
    route: 'PATCH /warehouses/{id}',
    summary: 'Rename a warehouse, or change its provisioner and whether that runs queries',
    input: target.extend({
      name: name.optional(),
      provisionerId: provisionerId.optional(),
      allowProvisionerQueries: z
        .boolean()
        .optional()
        .describe("Let the provisioner be a service too. Queries still run as each member's own user"),
    }),
    output: warehouse,
  },
  delete: {
    route: 'DELETE /warehouses/{id}',
    summary: "Drop a warehouse's users and roles, and delete it. Its connectors lose their saved logins",
    input: target.extend({
      force: z.boolean().optional().describe('Delete it even if its users and roles cannot be dropped'),
    }),
    output: done,
  },
  addService: {
    route: 'POST /warehouses/{id}/services',
    summary: 'Add a connector to a warehouse. From then on each member is their own user on it',
    input: ofService,
    output: warehouse,
    cli: { args: ['connectorId'] },
  },
  removeService: {
    route: 'DELETE /warehouses/{id}/services/{connectorId}',
    summary: 'Take a connector out of a warehouse. It loses its saved login',
    input: ofService,
    output: warehouse,
  },
  chooseService: {
    route: 'PUT /warehouses/{id}/choice',
    summary: 'Choose the service on which your queries to a warehouse run',
    input: ofService,
    output: warehouse,
    cli: { args: ['connectorId'] },
  },
  reconcile: {
    route: 'POST /warehouses/{id}/reconcile',
    summary: "Bring ClickHouse's users and grants into line now, and look for drift and new tables",
    input: target.extend({
      repair: z.boolean().optional().describe('Make the users and roles that have drifted anew'),
    }),
    output: warehouse,
  },
  tables: {
    route: 'GET /warehouses/{id}/tables',
    summary: "List a warehouse's tables, and who may read each",
    input: target.extend({ status: warehouseTable.shape.status.optional() }),
    output: listOf(warehouseTable),
    cli: { columns: ['database', 'table', 'status', 'subjectIds'] },
  },
  grant: {
    route: 'POST /warehouses/{id}/grant',
    summary: 'Let a member or group read tables',
    input: ofGrants,
    output: warehouse,
    cli: { args: ['subjectId', 'database', 'tables'] },
  },
  revoke: {
    route: 'POST /warehouses/{id}/revoke',
    summary: "Take away a member's or group's grants on tables",
    input: ofGrants,
    output: warehouse,
    cli: { args: ['subjectId', 'database', 'tables'] },
  },
  dismiss: {
    route: 'POST /warehouses/{id}/dismiss',
    summary: 'Mark new tables as reviewed, without granting them',
    input: ofTables,
    output: warehouse,
    cli: { args: ['database', 'tables'] },
  },
});

export const warehouseOperations = { warehouses };
