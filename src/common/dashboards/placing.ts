// Where widgets go on the grid, so that none covers another.
import type { Layout, WidgetContent } from './definition.ts';
import { GRID_COLUMNS } from './limits.ts';

const SIZES: Record<WidgetContent['kind'], Pick<Layout, 'w' | 'h'>> = {
  chart: { w: 6, h: 8 },
  table: { w: 6, h: 8 },
  pivot: { w: 6, h: 8 },
  metric: { w: 3, h: 3 },
  text: { w: 12, h: 2 },
};

export function overlaps(a: Layout, b: Layout): boolean {
  return a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
}

/** Beside the last row's widgets if there is room, and otherwise below all. */
export function freePlace(kind: WidgetContent['kind'], taken: Layout[]): Layout {
  const size = SIZES[kind];
  const lastRow = Math.max(0, ...taken.map(({ y }) => y));
  const beside = Array.from({ length: GRID_COLUMNS - size.w + 1 }, (_, x) => ({ x, y: lastRow, ...size }));
  const below = { x: 0, y: Math.max(0, ...taken.map(({ y, h }) => y + h)), ...size };
  return beside.find((place) => !taken.some((other) => overlaps(place, other))) ?? below;
}

/** The items in their order, each moved down until it is clear of the others. Those that `stay` have the first pick. */
export function withoutOverlaps<Item extends { layout: Layout }>(
  items: Item[],
  stays: (item: Item) => boolean,
): Item[] {
  const placed = new Map<Item, Layout>();
  const inTurn = items.toSorted((a, b) => Number(stays(b)) - Number(stays(a)) || a.layout.y - b.layout.y);
  for (const item of inTurn) {
    const layout = { ...item.layout };
    const inTheWay = (): Layout | undefined => [...placed.values()].find((other) => overlaps(layout, other));
    for (let other = inTheWay(); other; other = inTheWay()) layout.y = other.y + other.h;
    placed.set(item, layout);
  }
  return items.map((item) => ({ ...item, layout: placed.get(item) as Layout }));
}
