import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useRef } from 'react';
import { hasCode } from '../../../common/errors.ts';
import type { VariableValues } from '../../../common/operations/dashboards.ts';
import { queryClient } from '../../api/index.ts';
import { rememberFirstRows } from '../../queries/index.ts';
import type { BoardSource, ShownWidget, WidgetData } from './source.ts';

export interface WidgetRequest {
  widget: ShownWidget;
  source: BoardSource;
  /** Only those that it uses, so that no other change runs it again. */
  values: VariableValues;
  isWaiting: boolean;
  refreshSeconds: number;
}

/** Data that nothing shows is soon forgotten: the server's cache knows how long it is good for. */
const KEPT_MS = 2000;

/** A widget's data, and the function that runs it past the cache. A hidden tab asks for nothing. */
export function useWidgetData(request: WidgetRequest): [UseQueryResult<WidgetData>, () => void] {
  const { widget, source, values, isWaiting, refreshSeconds } = request;
  const isForced = useRef(false);
  const query = useQuery({
    queryKey: ['board', 'widget', widget.id, source.keyOf?.(widget) ?? source.key, values],
    async queryFn({ signal }) {
      const refresh = isForced.current;
      isForced.current = false;
      const data = await source.execute(widget, values, { refresh, signal });
      if (data.rows?.length) rememberFirstRows(data.result, data.rows);
      return data;
    },
    enabled: !isWaiting,
    placeholderData: keepPreviousData,
    staleTime: refreshSeconds * 1000 || Number.POSITIVE_INFINITY,
    refetchInterval: refreshSeconds * 1000 || false,
    refetchOnWindowFocus: refreshSeconds > 0,
    gcTime: KEPT_MS,
  });
  useWhenGone(query.data?.result.id, () => query.refetch({ cancelRefetch: false }));
  function refresh(): void {
    isForced.current = true;
    void query.refetch();
  }
  return [query, refresh];
}

/** A result that a newer one has replaced is deleted, maybe while a page that was left open still shows it. */
function useWhenGone(resultId: string | undefined, onGone: () => unknown): void {
  const gone = useEffectEvent(onGone);
  useEffect(() => {
    if (!resultId) return;
    return queryClient.getQueryCache().subscribe((event) => {
      if (event.type !== 'updated' || event.action.type !== 'error') return;
      if (hasCode(event.action.error, 'not_found') && event.query.queryHash.includes(resultId)) gone();
    });
  }, [resultId]);
}
