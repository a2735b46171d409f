import type { Layout as Box } from '../../../common/dashboards/definition.ts';
import { GRID_COLUMNS, MAX_WIDGET_HEIGHT } from '../../../common/dashboards/limits.ts';
import { clamp } from '../../queries/grid/geometry.ts';

export const GAP = 12;
/** From the top of one row to the top of the next. */
export const ROW_STEP = 44;
const LEAST_SIZE = 2;

export function moved(box: Box, across: number, down: number): Box {
  return { ...box, x: clamp(box.x + across, 0, GRID_COLUMNS - box.w), y: Math.max(0, box.y + down) };
}

export function resized(box: Box, across: number, down: number): Box {
  return {
    ...box,
    w: Math.min(Math.max(box.w + across, LEAST_SIZE), GRID_COLUMNS - box.x),
    h: clamp(box.h + down, LEAST_SIZE, MAX_WIDGET_HEIGHT),
  };
}
