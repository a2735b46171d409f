// Where widgets go when one is moved or resized. They never overlap, and each rises as far as it can.
import type { Widget } from '../../../common/dashboards/definition.ts';
import { moved } from './geometry.ts';

export type Box = Widget['layout'];

export type Layout = ReadonlyMap<string, Box>;

function sharesColumns(a: Box, b: Box): boolean {
  return a.x < b.x + b.w && b.x < a.x + a.w;
}

/** From the top, and then from the left: the order of the keyboard, a phone and a screen reader. */
export function inReadingOrder(layout: Layout): [string, Box][] {
  return [...layout].sort(([, a], [, b]) => a.y - b.y || a.x - b.x);
}

/** Drops each box, in turn, onto those before it. */
function stack(boxes: [string, Box][]): Layout {
  const stacked = new Map<string, Box>();
  for (const [id, box] of boxes) {
    const floors = [...stacked.values()]
      .filter((other) => sharesColumns(box, other))
      .map(({ y, h }) => y + h);
    stacked.set(id, { ...box, y: Math.max(0, ...floors) });
  }
  return stacked;
}

export function settle(layout: Layout): Layout {
  return stack(inReadingOrder(layout));
}

export function layoutOf(widgets: readonly Pick<Widget, 'id' | 'layout'>[]): Layout {
  return settle(new Map(widgets.map(({ id, layout }) => [id, layout])));
}

/** Every layout in which a box keeps its columns and size and the rest keep their order, the highest first. */
function placings(layout: Layout, id: string, box: Box): Layout[] {
  const rest = [...layout].filter(([other]) => other !== id);
  // By their middles, so that a box can go beneath a short one and still above a tall one beside that.
  const others = rest.sort(([, a], [, b]) => a.y + a.h / 2 - (b.y + b.h / 2));
  const cuts = [0, ...others.flatMap(([, other], index) => (sharesColumns(box, other) ? index + 1 : []))];
  return cuts.map((cut) => stack([...others.slice(0, cut), [id, box], ...others.slice(cut)]));
}

/** Of these, the one with the box nearest to a row, and then the one that moves the others least. */
function nearest(candidates: Layout[], before: Layout, id: string, y: number): Layout {
  const distance = (layout: Layout): number => Math.abs((layout.get(id) as Box).y - y);
  const upheaval = (layout: Layout): number =>
    [...layout].reduce((sum, [each, box]) => sum + Math.abs(box.y - (before.get(each) as Box).y), 0);
  return candidates.toSorted((a, b) => distance(a) - distance(b) || upheaval(a) - upheaval(b))[0] ?? before;
}

/** The layout with a box as near as it can come to where it is wanted. */
export function place(layout: Layout, id: string, wanted: Box): Layout {
  return nearest(placings(layout, id, wanted), layout, id, wanted.y);
}

/** The layout with a box moved past its neighbour above (-1) or below (1), if it has one. */
export function step(layout: Layout, id: string, direction: -1 | 1): Layout {
  const box = layout.get(id) as Box;
  const beyond = placings(layout, id, box).filter((one) => ((one.get(id) as Box).y - box.y) * direction > 0);
  return nearest(beyond, layout, id, box.y);
}

/** The layout with a box and the one before (-1) or after (1) it in reading order changed round, if it has one. */
export function reorder(layout: Layout, id: string, direction: -1 | 1): Layout | undefined {
  const boxes = inReadingOrder(layout);
  const at = boxes.findIndex(([each]) => each === id) + Math.min(direction, 0);
  const [earlier, later] = [boxes[at], boxes[at + 1]];
  if (!earlier || !later) return undefined;
  const [[firstId, first], [secondId, second]] = [earlier, later];
  const atColumn = (box: Box, x: number): Box => moved(box, x - box.x, 0);
  const swapped = (firstX: number, secondX: number): Layout =>
    stack(boxes.toSpliced(at, 2, [secondId, atColumn(second, secondX)], [firstId, atColumn(first, firstX)]));
  const isExact = (one: Layout): boolean =>
    inReadingOrder(one)
      .map(([each]) => each)
      .join() === [...one.keys()].join();
  const candidates = [
    swapped(first.x, second.x),
    ...(first.y === second.y ? [swapped(second.x + second.w - first.w, first.x)] : []),
    swapped(second.x, first.x),
  ];
  // One beneath the other always changes these two round, though others may then rise past them.
  return candidates.find(isExact) ?? swapped(first.x, first.x);
}
