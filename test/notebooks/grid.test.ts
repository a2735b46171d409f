import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withFilters } from '../../src/web/queries/columns/filters.ts';
import {
  edgesOf,
  offsetAt,
  revealing,
  trackOf,
  visibleColumns,
  visibleRows,
} from '../../src/web/queries/grid/geometry.ts';
import { afterKey, spansOf } from '../../src/web/queries/grid/selection.ts';
import { clipboardText } from '../../src/web/queries/grid/values.ts';
import { jsonTree } from '../../src/web/queries/inspector/json-tree.ts';

test('the scroll bar reaches the first and last row of any result, on a track that browsers allow', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1e9 }), fc.integer({ min: 28, max: 900 }), (rows, view) => {
      const track = trackOf(rows, view);
      expect(track.height).toBeLessThan(17_000_000);
      expect(visibleRows(offsetAt(track, 0), view, rows).start).toBe(0);
      const last = visibleRows(offsetAt(track, track.height - view - 0.5), view, rows);
      expect(last.end).toBe(rows);
      expect(last.end - last.start).toBeLessThan(35);
    }),
    { seed: 4 },
  );
});

test('only the columns in view are drawn', () => {
  const edges = edgesOf([100, 100, 100, 100]);
  expect(visibleColumns(edges, 150, 100)).toEqual({ start: 1, end: 3 });
  expect(visibleColumns(edges, 0, 900)).toEqual({ start: 0, end: 4 });
});

test('revealing a row scrolls no further than needed', () => {
  expect(revealing(100, 50, { start: 110, end: 120 })).toBe(100);
  expect(revealing(100, 50, { start: 160, end: 170 })).toBe(120);
  expect(revealing(100, 50, { start: 10, end: 20 })).toBe(10);
});

test.each([
  [{ key: 'ArrowDown' }, [6, 7], [1, 2]],
  [{ key: 'ArrowRight', shiftKey: true }, [5, 6], [1, 3]],
  [{ key: 'PageUp' }, [0, 1], [1, 2]],
  [{ key: 'ArrowDown', ctrlKey: true, shiftKey: true }, [5, 1000], [1, 2]],
  [{ key: 'End', metaKey: true }, [999, 1000], [3, 4]],
  [{ key: 'a', ctrlKey: true }, [0, 1000], [0, 4]],
])('%j selects rows %j and columns %j', (key, rows, columns) => {
  const place = { row: 5, column: 1 };
  expect(
    spansOf(afterKey({ anchor: place, head: place }, key, { rows: 1000, columns: 4, rowsInView: 10 })),
  ).toEqual({
    rows: { start: rows[0], end: rows[1] },
    columns: { start: columns[0], end: columns[1] },
  });
});

test('a copied range keeps text as text in a spreadsheet, and a single value is left as it is', () => {
  const columns = [
    { name: '@note', kind: 'text' },
    { name: 'delta', kind: 'decimal' },
  ];
  const rows = [
    ['=2+3', '-4.50'],
    ['a\t"b"', null],
  ];
  expect(clipboardText(columns, rows, true)).toBe(`'@note\tdelta\n'=2+3\t-4.50\n"a\t""b"""\t`);
  expect(clipboardText([columns[0]], [['=2+3']], false)).toBe('=2+3');
});

test('a JSON tree keeps long numbers, the order of keys and repeated keys', () => {
  const flat = ({ key, token, children }) => [key, token, ...(children ?? []).map(flat)].filter(Boolean);
  expect(flat(jsonTree('{"b": 9007199254740993.10, "1": ["a\\"]", {}], "b": null}'))).toEqual([
    '{',
    ['"b"', '9007199254740993.10'],
    ['"1"', '[', ['"a\\"]"'], ['{']],
    ['"b"', 'null'],
  ]);
  expect(['[a, b]', '12', '{"a": 1'].map(jsonTree)).toEqual([undefined, undefined, undefined]);
});

test('a new bound on a column replaces the old one, and other conditions add up', () => {
  const [least, most, not] = [
    { column: 0, op: 'gte', value: '1' },
    { column: 0, op: 'lt', value: '9' },
    { column: 0, op: 'ne', value: '2' },
  ];
  const added = [
    { column: 0, op: 'gt', value: '3' },
    { column: 0, op: 'ne', value: '4' },
    { column: 1, op: 'lt', value: '5' },
  ];
  expect(withFilters([least, most, not], added)).toEqual([most, not, ...added]);
});
