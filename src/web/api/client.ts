import { MutationCache, QueryCache, QueryClient, type QueryKey } from '@tanstack/react-query';
import { hasCode } from '../../common/errors.ts';
import { type Callable, createClient } from '../../common/operations/client.ts';
import type { Endpoint } from '../../common/operations/contract.ts';

/** Filled in by vite.config.ts. */
declare const OPERATION_ROUTES: Endpoint[];

export const api = createClient({ url: '' }, OPERATION_ROUTES);

export interface Named {
  operation: string;
}

export function keyOf({ operation }: Named, input?: unknown): QueryKey {
  return [...operation.split('.'), ...(input === undefined ? [] : [input])];
}

/** Any call may be the first to learn that the sign-in has ended. */
function recheckSignIn(error: unknown): void {
  if (hasCode(error, 'unauthenticated')) void invalidate(api.auth.me);
}

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: recheckSignIn }),
  mutationCache: new MutationCache({ onError: recheckSignIn }),
  defaultOptions: {
    // The server is often on this machine, so the browser being offline says nothing about it.
    queries: {
      networkMode: 'always',
      retry: (failures, error) => failures < 2 && hasCode(error, 'unavailable'),
    },
    mutations: { networkMode: 'always' },
  },
});

/** Refetches an operation's answers: all of them, or those whose input has the given fields. */
export function invalidate<Input>(
  operation: Callable<Input, unknown>,
  input?: Partial<Input>,
): Promise<void> {
  return invalidateKey(keyOf(operation, input));
}

/**
 * A request under way may predate the change, and cancelling it would starve the page under a stream of
 * changes. So it finishes, and one more follows.
 */
export async function invalidateKey(queryKey: QueryKey): Promise<void> {
  await queryClient.refetchQueries({ queryKey, fetchStatus: 'fetching' }, { cancelRefetch: false });
  await queryClient.invalidateQueries({ queryKey }, { cancelRefetch: false });
}
