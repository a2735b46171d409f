// SQL for DuckDB reads the uploaded tables that it names, unless its editor says which.
import type { WidgetContent } from '../../common/dashboards/definition.ts';
import { AetherError } from '../../common/errors.ts';
import type { NewVariable } from '../../common/operations/dashboards.ts';
import { tableNamesIn } from '../../common/sql/names.ts';
import type { Caller } from '../platform/index.ts';
import type { Parts } from './parts.ts';

type Tables = WidgetContent['tables'];

/** A name that was settled before keeps its table. */
async function tablesFor({ queries }: Parts, caller: Caller, sql: string, settled: Tables): Promise<Tables> {
  const names = tableNamesIn(sql, 'duckdb');
  const kept = Object.entries(settled).filter(([name]) => names.delete(name.toLowerCase()));
  const found = names.size > 0 ? await queries.tablesNamed(caller, names) : [];
  for (const { sqlName } of found) {
    const ids = found.filter((table) => table.sqlName === sqlName).map(({ id }) => id);
    if (ids.length === 1) continue;
    throw new AetherError('invalid_input', `${ids.length} uploaded tables are called ${sqlName}.`, {
      remedy: `Say which in \`tables\`, as {"${sqlName}": ID}. Their ids are: ${ids.join(', ')}.`,
    });
  }
  return Object.fromEntries([...kept, ...found.map(({ sqlName, id }) => [sqlName, id])]);
}

export async function widgetWithTables<Given extends Partial<WidgetContent>>(
  parts: Parts,
  caller: Caller,
  given: Given,
  before?: WidgetContent,
): Promise<Given> {
  const { connectorId = before?.connectorId, sql, tables } = given;
  if (!sql || connectorId || tables) return given;
  return { ...given, tables: await tablesFor(parts, caller, sql, before?.tables ?? {}) };
}

export async function variableWithTables<Given extends NewVariable>(
  parts: Parts,
  caller: Caller,
  given: Given,
  before?: NewVariable,
): Promise<Given> {
  const { optionsFrom: query } = given;
  if (!query || query.connectorId || Object.keys(query.tables).length > 0) return given;
  const tables = await tablesFor(parts, caller, query.sql, before?.optionsFrom?.tables ?? {});
  return { ...given, optionsFrom: { ...query, tables } };
}
