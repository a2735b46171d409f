import * as z from 'zod';
import { column } from '../results/columns.ts';
import { CONNECTOR_KINDS } from '../sql/connector-kinds.ts';
import { noun } from './contract.ts';
import { idOf, name, pageFields, pageOf } from './fields.ts';
import { resource } from './resources.ts';

const TLS_MODES = ['disable', 'prefer', 'require', 'verify-full'] as const;

const connection = z.object({
  kind: z
    .enum(CONNECTOR_KINDS)
    .describe('`mysql` is also for MariaDB. The URL decides; without one, `postgres` unless given'),
  host: z.string().trim().min(1).max(255).describe("The database server's name or address"),
  port: z.int().min(1).max(65_535),
  database: z.string().max(200).describe('The one that queries run in'),
  user: z.string().max(200).describe('Whom Aether signs in as'),
  tls: z.enum(TLS_MODES).describe('`verify-full` also checks the certificate; `prefer` unless given'),
  caCertificate: z.string().max(100_000).describe("For `verify-full`, in PEM; empty for the system's"),
  readOnly: z.boolean().describe('Refuse queries that write'),
  timeoutSeconds: z.int().min(1).max(86_400).describe('How long a query may run; 300 unless given'),
});
export type Connection = z.infer<typeof connection>;

/** Fields given beside `url` take the place of its parts. */
const connectionInput = connection.partial().extend({
  url: z
    .string()
    .max(4000)
    .optional()
    .describe(
      'postgres://user:password@host:5432/database, or mysql://, mariadb://, clickhouse://, opensearch://',
    ),
  password: z.string().max(1000).optional().describe('Stored encrypted, and never shown again'),
});
export type ConnectionInput = z.infer<typeof connectionInput>;

const connector = resource.extend({
  ...connection.shape,
  hasPassword: z.boolean(),
});
export type Connector = z.infer<typeof connector>;

const schemaTable = z.object({
  schema: z.string(),
  name: z.string(),
  kind: z.enum(['table', 'view']),
  isImplied: z
    .boolean()
    .optional()
    .describe("PostgreSQL only: whether the connection's `search_path` finds it by its name alone"),
  columns: z.array(column),
});
export type SchemaTable = z.infer<typeof schemaTable>;

const connectorTarget = z.object({ id: idOf('connector') });

export const connectors = noun('connectors', {
  create: {
    route: 'POST /connectors',
    summary: 'Add a PostgreSQL, MySQL, MariaDB, ClickHouse or OpenSearch database, from a URL or from fields',
    input: connectionInput.extend({ name }),
    output: connector,
    cli: { args: ['name'] },
  },
  list: {
    route: 'GET /connectors',
    summary: 'List the connectors that you may view',
    input: z.object(pageFields),
    output: pageOf(connector),
    cli: { columns: ['id', 'name', 'kind', 'host', 'database'] },
  },
  get: {
    route: 'GET /connectors/{id}',
    summary: 'Show a connector',
    input: connectorTarget,
    output: connector,
  },
  update: {
    route: 'PATCH /connectors/{id}',
    summary: 'Change a connector. A new host, port, database, user or TLS setting needs the password again',
    input: connectorTarget.extend(connectionInput.shape),
    output: connector,
  },
  test: {
    route: 'POST /connectors/test',
    summary: 'Try to connect: with a saved connector, with changes to one, or with settings not saved yet',
    input: connectionInput.extend({ id: idOf('connector').optional() }),
    output: z.object({ version: z.string(), user: z.string(), durationMs: z.number() }),
    cli: { args: ['id'] },
  },
  schema: {
    route: 'GET /connectors/{id}/schema',
    summary: "List the tables and columns that a connector's database user can read",
    input: connectorTarget.extend({
      refresh: z.boolean().optional().describe('Ask the database even if it was asked in the last minute'),
    }),
    output: z.object({ items: z.array(schemaTable), truncated: z.boolean() }),
    cli: { columns: ['schema', 'name', 'kind'] },
  },
});
