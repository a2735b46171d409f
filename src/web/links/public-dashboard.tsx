import { LayoutDashboard } from 'lucide-react';
import type { ReactElement } from 'react';
import type { PageOfType } from '../../common/operations/visits.ts';
import { api } from '../api/index.ts';
import { type BoardSource, BoardView } from '../dashboards/index.ts';
import { HeaderControls } from '../shell/index.ts';
import { EmptyState } from '../ui/index.ts';
import { readable, useToken } from './visit.ts';

export function PublicDashboard(page: PageOfType<'dashboard'>): ReactElement {
  const token = useToken();
  const source: BoardSource = {
    key: ['public', token, page.revision],
    async execute({ id: widgetId }, values, { signal }) {
      return { result: readable(token, await api.visits.widget({ token, widgetId, values }, { signal })) };
    },
    options: async (values, signal) => (await api.visits.options({ token, values }, { signal })).items,
  };
  const board = {
    widgets: page.widgets.map((widget) => ({ ...widget, chart: null })),
    variables: page.variables,
    settings: { refresh_seconds: page.refreshSeconds },
  };
  return (
    <BoardView
      board={board}
      source={source}
      title={page.name}
      place={(controls) => <HeaderControls>{controls}</HeaderControls>}
      empty={<EmptyState icon={LayoutDashboard} title="This dashboard has no widgets" />}
    />
  );
}
