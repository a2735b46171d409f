import { AetherError, messageOf } from '../../common/errors.ts';
import type { SchemaTable } from '../../common/operations/connectors.ts';
import type { TaskInput, TaskOutput } from '../../common/results/tasks.ts';
import type { TaskContext } from '../context.ts';
import { withSession } from './session.ts';
import { storageOf } from './types.ts';

const MAX_COLUMNS = 100_000;

const COLUMNS_SQL = `
  SELECT n.nspname AS schema, c.relname AS table, c.relkind IN ('v', 'm') AS "isView", a.attname AS name,
    format_type(a.atttypid, a.atttypmod) AS type, a.atttypid AS oid, a.atttypmod AS modifier
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_attribute a ON a.attrelid = c.oid
  WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition AND a.attnum > 0 AND NOT a.attisdropped
    AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
    AND has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(c.oid, a.attnum, 'SELECT')
  ORDER BY n.nspname, c.relname, a.attnum LIMIT ${MAX_COLUMNS + 1}`;

interface CatalogColumn {
  schema: string;
  table: string;
  isView: boolean;
  name: string;
  type: string;
  oid: number;
  modifier: number;
}

export function probePostgres(
  { source }: TaskInput<'probe'>,
  { signal }: TaskContext,
): Promise<TaskOutput<'probe'>> {
  const startedAt = performance.now();
  return withSession(source, signal, async ({ client }) => {
    const { rows } = await client.query(
      "SELECT current_setting('server_version') AS version, current_user AS user",
    );
    return {
      version: rows[0].version,
      user: rows[0].user,
      durationMs: Math.round(performance.now() - startedAt),
    };
  });
}

export function readSchema(
  { source }: TaskInput<'schema'>,
  { signal }: TaskContext,
): Promise<TaskOutput<'schema'>> {
  return withSession(source, signal, async ({ client }) => {
    const { rows } = await client.query<CatalogColumn>(COLUMNS_SQL).catch((error: unknown) => {
      throw new AetherError('query_failed', `The database did not list its tables: ${messageOf(error)}.`);
    });
    const items: SchemaTable[] = [];
    for (const { schema, table, isView, name, type, oid, modifier } of rows.slice(0, MAX_COLUMNS)) {
      const last = items.at(-1);
      const column = { name, type, kind: storageOf(oid, modifier).kind };
      if (last?.schema === schema && last.name === table) last.columns.push(column);
      else items.push({ schema, name: table, kind: isView ? 'view' : 'table', columns: [column] });
    }
    return { items, truncated: rows.length > MAX_COLUMNS };
  });
}
