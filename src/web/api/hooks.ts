import {
  keepPreviousData,
  type UseInfiniteQueryResult,
  type UseMutationResult,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import type { Callable } from '../../common/operations/client.ts';
import { toastError } from '../ui/index.ts';
import { invalidateKey, keyOf, type Named, queryClient } from './client.ts';
import { useWatch } from './watch.ts';

interface QueryOptions {
  enabled?: boolean;
  /** Refetch whenever the resource with this id is touched. */
  watch?: string;
  /** Show the answer to the last input while the next loads. */
  keepPrevious?: boolean;
  refetchInterval?: number | false;
  /** `Infinity` for an answer that never changes. */
  staleTime?: number;
}

export function useApi<Input, Answer>(
  operation: Callable<Input, Answer>,
  input: NoInfer<Input>,
  { watch, keepPrevious, ...options }: QueryOptions = {},
): UseQueryResult<Answer> {
  const queryKey = keyOf(operation, input);
  useWatch(watch, () => invalidateKey(queryKey));
  return useQuery<Answer>({
    queryKey,
    queryFn: ({ signal }) => operation(input, { signal }),
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    ...options,
  });
}

/** Starts the request that a `useApi` is about to make. */
export function prefetchApi<Input>(operation: Callable<Input, unknown>, input: NoInfer<Input>): void {
  void queryClient.prefetchQuery({ queryKey: keyOf(operation, input), queryFn: () => operation(input) });
}

interface PageOf {
  items: unknown[];
  nextCursor: string | null;
}

/** For a list with a cursor. `data` is the items of every page so far; `<LoadMore>` gets the next. */
export function usePagedApi<Input extends { cursor?: string }, Answer extends PageOf>(
  operation: Callable<Input, Answer>,
  input: NoInfer<Input>,
  { watch, keepPrevious, ...options }: QueryOptions = {},
): UseInfiniteQueryResult<Answer['items']> {
  const queryKey = [...keyOf(operation, input), 'paged'];
  useWatch(watch, () => invalidateKey(queryKey));
  return useInfiniteQuery({
    queryKey,
    queryFn: ({ signal, pageParam }): Promise<PageOf> =>
      operation({ ...input, cursor: pageParam }, { signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextCursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    ...options,
  });
}

interface ActionOptions<Input, Answer> {
  /** What to refetch afterwards. For an operation, the default is every query of its own noun. */
  invalidates?: readonly Named[];
  /** No toast on failure, because the caller shows `error` in place. */
  inlineError?: boolean;
  onSuccess?(answer: Answer, input: Input): unknown;
}

/** A change: an operation, or any function that calls some. It is pending until the refetches are done. */
export function useAction<Input = void, Answer = unknown>(
  run: ((input: Input) => Promise<Answer>) & Partial<Named>,
  { invalidates, inlineError, onSuccess }: ActionOptions<NoInfer<Input>, NoInfer<Answer>> = {},
): UseMutationResult<Answer, Error, Input> {
  const ownNoun = run.operation ? [run.operation.split('.', 1)] : [];
  const stale = invalidates?.map((operation) => keyOf(operation)) ?? ownNoun;
  return useMutation<Answer, Error, Input>({
    mutationFn: (input) => run(input),
    onError: inlineError ? undefined : toastError,
    async onSuccess(answer, input) {
      await Promise.all(stale.map(invalidateKey));
      await onSuccess?.(answer, input);
    },
  });
}
