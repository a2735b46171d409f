// Where a member's page gets its data.
import type { ReactElement } from 'react';
import type { Board } from '../../common/operations/dashboards.ts';
import { api, useApi } from '../api/index.ts';
import { ExportItems } from '../queries/index.ts';
import { takeCached } from './cached.ts';
import { inTurn } from './turns.ts';
import type { BoardSource, ExportProps } from './view/source.ts';

function Exports(props: ExportProps): ReactElement {
  // If the result is gone, the widget hears of it and gets another before anything is downloaded.
  useApi(api.results.get, { id: props.result.id });
  return <ExportItems {...props} />;
}

function sourceOf(id: string, draft: boolean): Omit<BoardSource, 'key'> {
  return {
    async execute({ id: widgetId, kind }, values, { refresh, signal }) {
      const cached = refresh ? undefined : await takeCached(id, draft, widgetId, values);
      const input = { id, draft, widgetId, values, refresh, rows: kind === 'table' };
      return cached ?? inTurn(() => api.dashboards.execute(input, { signal }));
    },
    options: async (values, signal) =>
      (await api.dashboards.options({ id, draft, values }, { signal })).items,
    ExportItems: Exports,
  };
}

export function publishedSource(id: string, revision: number): BoardSource {
  return { ...sourceOf(id, false), key: [id, revision] };
}

/** An edit runs only the widgets whose data it may change. `cellEdits` rises when a shown cell has changed. */
export function draftSource(id: string, { widgets, variables }: Board, cellEdits: number): BoardSource {
  return {
    ...sourceOf(id, true),
    key: [id, variables],
    keyOf(shown) {
      const { notebookId, cellId, sql, connectorId, tables, rowLimit } =
        widgets.find((one) => one.id === shown.id) ?? {};
      const query = notebookId ? [notebookId, cellId, cellEdits] : [sql, connectorId, tables, rowLimit];
      return [id, query, variables.filter(({ name }) => shown.uses.includes(name))];
    },
  };
}
