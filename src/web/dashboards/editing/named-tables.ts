// Which uploaded table each name in a query's SQL stands for.
import type { Variable } from '../../../common/dashboards/definition.ts';
import type { Table } from '../../../common/operations/tables.ts';
import { tableNamesIn } from '../../../common/sql/names.ts';
import { api, useApi } from '../../api/index.ts';

export type Query = NonNullable<Variable['optionsFrom']>;

/** A name that several uploaded tables have. */
export interface SharedName {
  /** As the query's `tables` spells it, if it is there. */
  name: string;
  tables: Table[];
  chosenId: string | undefined;
}

export function useUploadedTables(query: Query | null | undefined): Table[] {
  const enabled = Boolean(query && !query.connectorId);
  return useApi(api.tables.list, { limit: 500 }, { enabled }).data?.items ?? [];
}

export function sharedNamesIn({ sql, connectorId, tables: chosen }: Query, files: Table[]): SharedName[] {
  if (connectorId) return [];
  return [...tableNamesIn(sql, 'duckdb')].flatMap((named) => {
    const tables = files.filter(({ sqlName }) => sqlName === named);
    const [name = named, chosenId] =
      Object.entries(chosen).find(([key]) => key.toLowerCase() === named) ?? [];
    return tables.length > 1 ? { name, tables, chosenId } : [];
  });
}

/** Whether it names a table that has yet to be told from its namesakes. */
export function useIsAmbiguous(query: Query | null | undefined): boolean {
  const files = useUploadedTables(query);
  return query ? sharedNamesIn(query, files).some(({ chosenId }) => !chosenId) : false;
}

/** Those already chosen, and each other that the SQL names, unless two have its name. */
export function tablesFor({ sql, tables }: Query, files: Table[]): Query['tables'] {
  const names = tableNamesIn(sql, 'duckdb');
  const found = [...names].flatMap((name): [string, string][] => {
    const [file, namesake] = files.filter(({ sqlName }) => sqlName === name);
    return file && !namesake ? [[name, file.id]] : [];
  });
  const chosen = Object.entries(tables).filter(([name]) => names.has(name.toLowerCase()));
  return Object.fromEntries([...found, ...chosen]);
}
