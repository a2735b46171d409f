// The charts that can be embedded, and what the lists of links call them.

import type { Widget } from '../dashboards/definition.ts';
import { isDrawn } from '../dashboards/kinds.ts';
import type { Cell } from '../notebooks/cell.ts';

export interface Embeddable {
  id: string;
  title: string;
}

export function embeddableCells(cells: Cell[]): Embeddable[] {
  return cells.flatMap(({ id, kind, name, view, chart, hideOutput }, index) => {
    const hasChart = kind !== 'markdown' && !hideOutput && (view === 'chart' || chart !== null);
    return hasChart ? [{ id, title: chart?.title || (name ?? `Cell ${index + 1}`) }] : [];
  });
}

export function embeddableWidgets(widgets: Widget[]): Embeddable[] {
  return widgets.filter(isDrawn).map(({ id, kind, title }) => ({ id, title: title || `Untitled ${kind}` }));
}
