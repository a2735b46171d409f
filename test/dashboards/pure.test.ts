import fc from 'fast-check';
import { expect, test } from 'vitest';
import { freePlace, overlaps, withoutOverlaps } from '../../src/common/dashboards/placing.ts';
import { comparingWithLists } from '../../src/common/sql/lists.ts';

const VALUES = { a: { type: 'text', value: ['x', 'y'] }, one: { type: 'text', value: 'x' } };

test.each([
  ['r = {{a}} and b={{one}}', 'r  in ({{a}}) and b={{one}}'],
  ['(r<>{{a}}), r != /* c */ {{a}};', '(r not in ({{a}})), r  not in ({{a}});'],
  ['r in ({{a}}) or r >= {{a}} or r = {{a}}::int', undefined],
  ["'= {{a}}' -- = {{a}}", undefined],
  ['f(list := {{a}})', undefined],
])('with a list, %s', (sql, expected = sql) => {
  expect(comparingWithLists(sql, 'postgres', VALUES)).toBe(expected);
});

test('no widget ends up covering another, and one that stays is not moved', () => {
  const size = fc.integer({ min: 1, max: 6 });
  const layouts = fc.array(fc.record({ x: fc.nat(6), y: fc.nat(12), w: size, h: size }), { minLength: 1 });
  fc.assert(
    fc.property(layouts, fc.constantFrom('chart', 'metric', 'text'), (given, kind) => {
      const items = given.map((layout) => ({ layout }));
      const placed = withoutOverlaps(items, (item) => item === items[0]).map(({ layout }) => layout);
      expect(placed[0]).toEqual(given[0]);
      const all = [...placed, freePlace(kind, placed)];
      expect(all.filter((a) => all.some((b) => a !== b && overlaps(a, b)))).toEqual([]);
    }),
    { seed: 8 },
  );
});
