import type { Connector } from '../../../common/operations/connectors.ts';
import { api, keyOf, queryClient } from '../../api/index.ts';
import { schemaQuery } from '../../queries/index.ts';
import type { Relation } from './completion.ts';

/** A connector's tables. Its schema is fetched on first use. */
export async function relationsOfConnector(connectorId: string): Promise<Relation[]> {
  const query = schemaQuery(connectorId);
  // A database that does not answer is not asked again at each key; running the query says what is wrong.
  if (!queryClient.getQueryState(query.queryKey)) await queryClient.prefetchQuery(query);
  const implied = await impliedSchemaOf(connectorId);
  return cached<Relation>(query.queryKey).map((table) => ({
    ...table,
    isImplied: table.isImplied ?? table.schema === implied,
  }));
}

/** Outside PostgreSQL a schema is a database, and a session starts in the connector's. */
async function impliedSchemaOf(id: string): Promise<string> {
  const queryKey = keyOf(api.connectors.get, { id });
  if (!queryClient.getQueryState(queryKey))
    await queryClient.prefetchQuery({ queryKey, queryFn: () => api.connectors.get({ id }) });
  const connector = queryClient.getQueryData<Connector>(queryKey);
  return connector?.database || 'default';
}

export function cached<Item>(queryKey: readonly unknown[]): Item[] {
  return queryClient.getQueryData<{ items: Item[] }>(queryKey)?.items ?? [];
}
