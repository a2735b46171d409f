import type { Client } from 'pg';
import { type CatalogColumn, MAX_CATALOG_COLUMNS } from '../sources/session.ts';
import { storageOf } from './types.ts';

const COLUMNS_SQL = `
  SELECT n.nspname AS schema, c.relname AS table, c.relkind IN ('v', 'm') AS "isView", a.attname AS name,
    format_type(a.atttypid, a.atttypmod) AS type, a.atttypid AS oid, a.atttypmod AS modifier,
    pg_table_is_visible(c.oid) AS "isImplied"
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_attribute a ON a.attrelid = c.oid
  WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition AND a.attnum > 0 AND NOT a.attisdropped
    AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
    AND has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(c.oid, a.attnum, 'SELECT')
  ORDER BY n.nspname, c.relname, a.attnum LIMIT ${MAX_CATALOG_COLUMNS + 1}`;

export async function listColumns(client: Client): Promise<CatalogColumn[]> {
  const { rows } = await client.query<Omit<CatalogColumn, 'kind'> & { oid: number; modifier: number }>(
    COLUMNS_SQL,
  );
  return rows.map(({ oid, modifier, ...column }) => ({ ...column, kind: storageOf(oid, modifier).kind }));
}
