import { queryOptions } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { hasCode } from '../../common/errors.ts';
import type { Me } from '../../common/operations/accounts.ts';
import { api, keyOf } from './client.ts';

/** Who is signed in, or null. */
export const sessionQuery = queryOptions({
  queryKey: keyOf(api.auth.me),
  queryFn: (): Promise<Me | null> =>
    api.auth.me({}).catch((error: unknown) => {
      if (hasCode(error, 'unauthenticated')) return null;
      throw error;
    }),
  // Admin mode runs out, and roles change, without this browser doing anything.
  refetchInterval: 60_000,
});

export const Session = createContext<Me | null>(null);

/** The signed-in member. Every page inside the shell has one. */
export function useMe(): Me {
  const me = use(Session);
  if (!me) throw new Error('useMe was called outside the signed-in shell.');
  return me;
}
