// Reading through the link that the address holds.
import { useLocation } from '@tanstack/react-router';
import { useEffect } from 'react';
import { hasCode } from '../../common/errors.ts';
import type { Exhibit, PublicPage } from '../../common/operations/visits.ts';
import { api, queryClient, useApi } from '../api/index.ts';
import type { ResultReader } from '../queries/index.ts';

const RECHECK_MS = 60_000;

export function useToken(): string {
  return useLocation({ select: ({ hash }) => hash });
}

/** The page follows its resource, a minute behind, and is taken off the screen when the link ends. */
export function usePublicPage(): { page: PublicPage | undefined; error: unknown; retry(): unknown } {
  const { data, error, refetch } = useApi(
    api.visits.open,
    { token: useToken() },
    { refetchInterval: RECHECK_MS },
  );
  // A result that has been replaced can no longer be read, and the page then knows its successor.
  useEffect(
    () =>
      queryClient.getQueryCache().subscribe((event) => {
        if (event.type !== 'updated' || event.action.type !== 'error') return;
        if (event.query.queryKey[0] === 'results' && hasCode(event.action.error, 'not_found'))
          void refetch({ cancelRefetch: false });
      }),
    [refetch],
  );
  return { page: hasCode(error, 'not_found') ? undefined : data, error, retry: refetch };
}

export function readable(token: string, exhibit: Exhibit): Exhibit & { reader: ResultReader } {
  const reader: ResultReader = {
    rows: (input, options) => api.visits.rows({ ...input, token }, options),
    aggregate: (input, options) => api.visits.aggregate({ ...input, token }, options),
    pivot: ({ id }, options) => api.visits.pivot({ id, token }, options),
  };
  return { ...exhibit, reader };
}

/** An image's own address would have to hold the token. A name stands for its content, so this never changes. */
export function imageAddress(token: string, name: string): Promise<string> {
  return queryClient.fetchQuery({
    queryKey: ['visits', 'image', token, name],
    queryFn: async () => URL.createObjectURL(await (await api.visits.image({ token, name })).blob()),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: Number.POSITIVE_INFINITY,
  });
}
