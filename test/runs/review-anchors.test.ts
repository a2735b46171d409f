import { expect, test } from 'vitest';
import { anchorAt, locate } from '../../src/web/runs/review-anchors.ts';

const file = (...lines: string[]) => ({ hunks: [{ oldStart: 5, newStart: 10, lines }] });

test('a comment follows its lines as the agent edits around them, and knows when they are gone', () => {
  const before = file(' }', '-old', '+one', '+two', ' }');
  const range = anchorAt(before, { side: 'new', line: 11, endLine: 12 });
  const brace = anchorAt(before, { side: 'new', line: 13, endLine: 13 });
  const removed = anchorAt(before, { side: 'old', line: 6, endLine: 6 });
  expect([range.quote, removed.quote]).toEqual([['one', 'two'], ['old']]);

  const shifted = file(' }', '-old', '+zero', '+one', '+two', ' }');
  expect([range, brace, removed].map((anchor) => locate(shifted, anchor))).toEqual([
    { side: 'new', line: 12, endLine: 13 },
    { side: 'new', line: 14, endLine: 14 },
    { side: 'old', line: 6, endLine: 6 },
  ]);
  expect(locate(file(' }', '+one', '+2'), range)).toBeNull();
  expect(locate(undefined, range)).toBeNull();
});
