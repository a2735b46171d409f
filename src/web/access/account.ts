import type { UseMutationResult } from '@tanstack/react-query';
import type { Me } from '../../common/operations/accounts.ts';
import { api, queryClient, sessionQuery, useAction } from '../api/index.ts';
import { closeDialogs } from '../ui/index.ts';

/** Enters the app as `me`, with none of the answers that were cached for whoever came before. */
export function beginSession(me: Me): void {
  closeDialogs();
  queryClient.removeQueries({ type: 'inactive' });
  queryClient.setQueryData(sessionQuery.queryKey, me);
}

/** Ends with a fresh page load, so that nothing of the member's stays in memory. */
export function useSignOut(): UseMutationResult<unknown, Error, void> {
  return useAction(() => api.auth.signOut({}), { onSuccess: () => location.assign('/') });
}

export function useAdminMode(): UseMutationResult<Me, Error, boolean> {
  return useAction((on: boolean) => api.auth.setAdminMode({ on }), {
    onSuccess: () => queryClient.invalidateQueries(),
  });
}
