import { readCell, readCells } from '../../../common/notebooks/model.ts';
import type { Connector } from '../../../common/operations/connectors.ts';
import type { CellOutput } from '../../../common/operations/notebooks.ts';
import type { Table } from '../../../common/operations/tables.ts';
import { api, keyOf, queryClient } from '../../api/index.ts';
import { schemaQuery } from '../../queries/index.ts';
import { tablesInput } from '../data/tables.ts';
import type { NotebookSession } from '../session.ts';
import type { Relation } from './completion.ts';

/** What a cell can read, from what the page has fetched. A connector's schema is fetched on first use. */
export async function relationsFor({ id, doc }: NotebookSession, cellId: string): Promise<Relation[]> {
  const connectorId = readCell(doc, cellId)?.connectorId;
  if (connectorId) {
    const query = schemaQuery(connectorId);
    // A database that does not answer is not asked again at each key; running the cell says what is wrong.
    if (!queryClient.getQueryState(query.queryKey)) await queryClient.prefetchQuery(query);
    const implied = await impliedSchemaOf(connectorId);
    return cached<Relation>(query.queryKey).map((table) => ({
      ...table,
      isImplied: table.isImplied ?? table.schema === implied,
    }));
  }
  const outputs = cached<CellOutput>(keyOf(api.notebooks.outputs, { id }));
  const results = readCells(doc).flatMap(({ id: otherId, name, kind }): Relation[] => {
    const columns = outputs.find((output) => output.cellId === otherId)?.result?.columns ?? [];
    return name && kind !== 'markdown' && otherId !== cellId ? [{ name, kind: 'cell', columns }] : [];
  });
  const tables = cached<Table>(keyOf(api.tables.list, tablesInput(id)));
  return [...tables.map(({ sqlName, columns }) => ({ name: sqlName, kind: 'table', columns })), ...results];
}

/** Outside PostgreSQL a schema is a database, and a session starts in the connector's. */
async function impliedSchemaOf(id: string): Promise<string> {
  const queryKey = keyOf(api.connectors.get, { id });
  if (!queryClient.getQueryState(queryKey))
    await queryClient.prefetchQuery({ queryKey, queryFn: () => api.connectors.get({ id }) });
  const connector = queryClient.getQueryData<Connector>(queryKey);
  return connector?.database || 'default';
}

function cached<Item>(queryKey: readonly unknown[]): Item[] {
  return queryClient.getQueryData<{ items: Item[] }>(queryKey)?.items ?? [];
}
