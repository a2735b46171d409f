import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Callable } from '../../common/operations/client.ts';
import { invalidate, keyOf, useWatch } from '../api/index.ts';

const RETRY_MS = 3000;

/** A list that is fetched whole once, and after that only as far as it has changed, which `catchUp` sees to. */
export function useFeed<Feed>(
  list: Callable<{ id: string }, unknown>,
  id: string,
  catchUp: () => Promise<Feed>,
): UseQueryResult<Feed> {
  useWatch(id, () => invalidate(list, { id }));
  return useQuery({
    queryKey: keyOf(list, { id }),
    queryFn: catchUp,
    structuralSharing: false,
    gcTime: 0,
    refetchInterval: ({ state }) => (state.error ? RETRY_MS : false),
  });
}

/** Of two copies of an item, the later is kept. With nothing new it is the same list, so nothing is drawn again. */
export function merged<Item extends { id: string; revision: number }>(
  known: Item[],
  fetched: Item[],
): Item[] {
  if (fetched.length === 0) return known;
  const byId = new Map(known.map((item) => [item.id, item]));
  for (const item of fetched) {
    if (item.revision > (byId.get(item.id)?.revision ?? -1)) byId.set(item.id, item);
  }
  return [...byId.values()];
}
