import type { UseMutationResult } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { api, useAction } from '../api/index.ts';

/**
 * Goes to a new shell in the member's environment: `opening.mutate({})`. A `typed` command
 * waits for their Enter. It never travels in an address, where another site could put one.
 */
export function useOpenTerminal({
  inlineError = false,
} = {}): UseMutationResult<{ shell: number }, Error, { typed?: string }> {
  const navigate = useNavigate();
  return useAction(api.env.openShell, {
    inlineError,
    onSuccess: ({ shell }) =>
      navigate({ to: '/environment', search: { shell }, replace: location.pathname === '/environment' }),
  });
}
