import fc from 'fast-check';
import { expect, test } from 'vitest';
import { overlaps } from '../../src/common/dashboards/placing.ts';
import { inReadingOrder, place, reorder, settle, step } from '../../src/web/dashboards/grid/arrange.ts';

const box = fc
  .record({
    x: fc.nat(11),
    y: fc.nat(30),
    w: fc.integer({ min: 1, max: 12 }),
    h: fc.integer({ min: 1, max: 9 }),
  })
  .map((one) => ({ ...one, w: Math.min(one.w, 12 - one.x) }));
const layouts = fc
  .array(box, { minLength: 1, maxLength: 12 })
  .map((boxes) => settle(new Map(boxes.map((one, index) => [String(index), one]))));
const seeded = { seed: 8 };

test('a box that is put anywhere covers no other, leaves no gap, and changes only rows', () => {
  fc.assert(
    fc.property(layouts, box, (layout, wanted) => {
      const placed = place(layout, '0', wanted);
      for (const [id, one] of placed) {
        expect({ ...one, y: 0 }).toEqual({ ...(id === '0' ? wanted : layout.get(id)), y: 0 });
        expect([...placed.values()].filter((other) => overlaps(one, other))).toEqual([one]);
      }
      expect(settle(placed)).toEqual(placed);
    }),
    seeded,
  );
});

test('a box that is put where it is moves nothing', () => {
  fc.assert(
    fc.property(layouts, (layout) => {
      expect(place(layout, '0', layout.get('0'))).toEqual(layout);
    }),
    { ...seeded, numRuns: 1000 },
  );
});

test('a step passes one neighbour, and none at the edge', () => {
  const column = new Map(['a', 'b', 'c'].map((id, index) => [id, { x: 0, y: index * 2, w: 6, h: 2 }]));
  const rows = (layout) => ['a', 'b', 'c'].map((id) => layout.get(id).y);
  expect(rows(step(column, 'a', 1))).toEqual([2, 0, 4]);
  expect(rows(step(column, 'c', -1))).toEqual([0, 4, 2]);
  expect(rows(step(column, 'a', -1))).toEqual([0, 2, 4]);
});

test('a box that is moved later ends after its neighbour, inside the grid and over no other', () => {
  const orderOf = (layout) => inReadingOrder(layout).map(([id]) => id);
  fc.assert(
    fc.property(layouts, fc.nat(), (layout, pick) => {
      const [id, neighbour] = orderOf(layout).slice(pick % layout.size);
      const next = reorder(layout, id, 1);
      expect(next === undefined).toBe(neighbour === undefined);
      if (!next) return;
      expect(reorder(layout, neighbour, -1)).toEqual(next);
      expect(orderOf(next).indexOf(id)).toBeGreaterThan(orderOf(next).indexOf(neighbour));
      for (const one of next.values()) {
        expect(one.x >= 0 && one.x + one.w <= 12).toBe(true);
        expect([...next.values()].filter((other) => overlaps(one, other))).toEqual([one]);
      }
    }),
    seeded,
  );
});

test('boxes side by side change places within their row', () => {
  const row = new Map([
    ['a', { x: 0, y: 0, w: 3, h: 2 }],
    ['b', { x: 3, y: 0, w: 9, h: 2 }],
  ]);
  expect(Object.fromEntries(reorder(row, 'a', 1))).toMatchObject({ a: { x: 9, y: 0 }, b: { x: 0, y: 0 } });
});
