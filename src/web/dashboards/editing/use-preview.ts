import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { WidgetContent } from '../../../common/dashboards/definition.ts';
import type { VariableValues, WidgetResult } from '../../../common/operations/dashboards.ts';
import { api } from '../../api/index.ts';
import { rememberFirstRows } from '../../queries/index.ts';
import { changesTo, useDashboard } from './draft.ts';

export type Asked = Partial<
  Pick<WidgetContent, 'notebookId' | 'cellId' | 'sql' | 'connectorId' | 'tables' | 'rowLimit'>
>;

export interface Preview {
  query: UseQueryResult<WidgetResult>;
  /** Whether the SQL has changed since it ran. */
  isBehind: boolean;
  run(): void;
}

/** A cell runs as soon as it is chosen. Half-typed SQL could be costly, so that runs when asked to. */
export function usePreview(id: string, asked: Asked, values: VariableValues): Preview {
  const { variables } = useDashboard(id).draft;
  const [ran, setRan] = useState(asked);
  const widget = asked.notebookId || ran.notebookId ? asked : ran;
  const query = useQuery({
    queryKey: ['board', 'preview', id, widget, values, variables],
    async queryFn({ signal }) {
      const answer = await api.dashboards.preview(
        { id, widget: { ...widget, kind: 'table' }, values },
        { signal },
      );
      rememberFirstRows(answer.result, answer.rows);
      return answer;
    },
    enabled: Boolean(widget.cellId || widget.sql?.trim()),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  if (ran.notebookId && !asked.notebookId) setRan(asked);
  const isBehind = Object.keys(changesTo(widget, asked)).length > 0;
  function run(): void {
    if (isBehind) setRan(asked);
    else if (query.isEnabled) void query.refetch();
  }
  return { query, isBehind, run };
}
