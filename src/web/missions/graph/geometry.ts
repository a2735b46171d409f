// The drawing of a graph, in pixels.
import { type Cell, layOut } from '../../../common/missions/layout.ts';
import type { Task } from '../../../common/missions/tasks.ts';

export const NODE_HEIGHT = 72;
const LEAST_WIDTH = 150;
const COMFORTABLE_WIDTH = 180;
const MOST_WIDTH = 240;
const GUTTER = 24;
const ROW_GAP = 44;
const LANES = [0, -6, 6];

export interface Box extends Cell {
  left: number;
  top: number;
}

export interface Drawing {
  width: number;
  height: number;
  nodeWidth: number;
  boxes: Map<string, Box>;
  edges: { from: string; to: string; path: string }[];
}

export function draw(tasks: Task[], room: number): Drawing {
  const fitting = (width: number): number => Math.floor((room + GUTTER) / (width + GUTTER));
  const cells = layOut(tasks, Math.max(1, Math.min(2, fitting(LEAST_WIDTH)), fitting(COMFORTABLE_WIDTH)));
  const countOf = (axis: keyof Cell): number =>
    Math.max(0, ...[...cells.values()].map((cell) => cell[axis])) + 1;
  const columns = countOf('column');
  const nodeWidth = Math.min(MOST_WIDTH, (room + GUTTER) / columns - GUTTER);
  const boxes = new Map<string, Box>();
  for (const [id, cell] of cells)
    boxes.set(id, {
      ...cell,
      left: cell.column * (nodeWidth + GUTTER),
      top: cell.row * (NODE_HEIGHT + ROW_GAP),
    });
  const taken = new Set([...cells.values()].map(({ row, column }) => `${row} ${column}`));

  /** An edge that skips rows goes down empty cells if it can, and else down a gutter, never behind a task. */
  function pathOf(from: Box, to: Box): string {
    const [start, end] = [from.left + nodeWidth / 2, to.left + nodeWidth / 2];
    const [top, bottom] = [from.top + NODE_HEIGHT, to.top - 2];
    const skipped = Array.from({ length: to.row - from.row - 1 }, (_, index) => from.row + index + 1);
    if (skipped.length === 0) return `M${start},${top} ${bend(start, top, end, bottom)}`;
    const side = to.column < from.column || (to.column === from.column && from.column > 0) ? -1 : 1;
    const gutter = start + (side * (nodeWidth + GUTTER)) / 2 + (LANES[from.row % LANES.length] ?? 0);
    const lane = skipped.some((row) => taken.has(`${row} ${from.column}`)) ? gutter : start;
    const turn = to.top - ROW_GAP;
    return `M${start},${top} ${bend(start, top, lane, top + ROW_GAP)} V${turn} ${bend(lane, turn, end, bottom)}`;
  }

  const edges = tasks.flatMap(({ id: to, dependsOn }) =>
    dependsOn.map((from) => ({ from, to, path: pathOf(boxes.get(from) as Box, boxes.get(to) as Box) })),
  );
  const width = columns * (nodeWidth + GUTTER) - GUTTER;
  return { width, height: countOf('row') * (NODE_HEIGHT + ROW_GAP) - ROW_GAP, nodeWidth, boxes, edges };
}

/** It ends straight, for the arrow's head. */
function bend(fromX: number, fromY: number, toX: number, toY: number): string {
  const middle = (fromY + toY - 6) / 2;
  return `C${fromX},${middle + 6} ${toX},${middle - 6} ${toX},${toY - 6} V${toY}`;
}

const DIRECTIONS: Record<string, [keyof Cell, keyof Cell, number]> = {
  ArrowUp: ['row', 'column', -1],
  ArrowDown: ['row', 'column', 1],
  ArrowLeft: ['column', 'row', -1],
  ArrowRight: ['column', 'row', 1],
};

/** The nearest task in an arrow key's direction. */
export function neighbourOf({ boxes }: Drawing, id: string, key: string): string | undefined {
  const [from, direction] = [boxes.get(id), DIRECTIONS[key]];
  if (!from || !direction) return undefined;
  const [along, across, sign] = direction;
  const distanceTo = (box: Box): number =>
    Math.abs(box.row - from.row) * 100 + Math.abs(box.column - from.column);
  const ahead = [...boxes].filter(
    ([, box]) => (box[along] - from[along]) * sign > 0 && (along === 'row' || box[across] === from[across]),
  );
  return ahead.sort(([, a], [, b]) => distanceTo(a) - distanceTo(b))[0]?.[0];
}
