import type { UseQueryResult } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { Thread } from '../../common/operations/comments.ts';
import { api, keyOf, queryClient } from '../api/index.ts';
import { merged, useFeed } from './use-feed.ts';

interface Threads {
  items: Thread[];
  revision: number;
}

async function catchUp(id: string): Promise<Threads> {
  const known = queryClient.getQueryData<Threads>(keyOf(api.comments.list, { id }));
  const { items, removedIds, revision } = await api.comments.list({ id, since: known?.revision });
  const all = merged(known?.items ?? [], items);
  return {
    items: removedIds.length > 0 ? all.filter((thread) => !removedIds.includes(thread.id)) : all,
    revision,
  };
}

/** Every thread of a document or notebook, live, in no order. */
export function useThreads(id: string): UseQueryResult<Threads> {
  return useFeed(api.comments.list, id, () => catchUp(id));
}

export function useOpenCount({ id }: { id: string }): number | undefined {
  const threads = useThreads(id).data?.items;
  return useMemo(() => threads?.filter(({ state }) => state === 'open').length, [threads]);
}
