import type { Cell } from '../notebooks/cell.ts';
import type { WidgetContent } from './definition.ts';

/** The kind of widget that shows a cell as its notebook does. */
export function kindShowing({ view, chart }: Pick<Cell, 'view' | 'chart'>): WidgetContent['kind'] {
  return view === 'chart' && chart?.type === 'number' ? 'metric' : view;
}

/** Whether it is drawn from chart settings, and not laid out as a grid or as text. */
export function isDrawn({ kind }: Pick<WidgetContent, 'kind'>): boolean {
  return kind === 'chart' || kind === 'metric';
}
