import {
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
  useQuery,
} from '@tanstack/react-query';
import type { SchemaTable } from '../../common/operations/connectors.ts';
import { api, keyOf, queryClient, useAction } from '../api/index.ts';

interface Schema {
  items: SchemaTable[];
  truncated: boolean;
}

export function schemaQuery(id: string): UseQueryOptions<Schema> {
  return {
    queryKey: keyOf(api.connectors.schema, { id }),
    queryFn: ({ signal }) => api.connectors.schema({ id }, { signal }),
    staleTime: 60_000,
  };
}

/** A connector's tables, and the action that asks its database for them again. */
export function useSchema(id: string): {
  schema: UseQueryResult<Schema>;
  refresh: UseMutationResult<Schema, Error, void>;
} {
  const query = schemaQuery(id);
  const refresh = useAction(() => api.connectors.schema({ id, refresh: true }), {
    onSuccess: (schema) => queryClient.setQueryData(query.queryKey, schema),
  });
  return { schema: useQuery(query), refresh };
}
