import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rowsOf } from '../../src/web/diffs/rows.ts';

const hunk = (lines: string[]) => ({
  oldStart: 7,
  oldLines: 0,
  newStart: 9,
  newLines: 0,
  heading: '',
  lines,
});
const textOf = (spans: { text: string }[]) => spans.map((span) => span.text).join('');

test('rows are numbered on each side, highlighted across lines, and marked where they differ', () => {
  const lines = [
    ' /* one',
    ' two */',
    '-const total = 1;',
    '+const total = 25;',
    '\\ No newline at end of file',
  ];
  const rows = rowsOf(hunk(lines), 'src/total.ts');
  expect(rows.map((row) => [row.kind, row.oldNumber, row.newNumber])).toEqual([
    ['context', 7, 9],
    ['context', 8, 10],
    ['removed', 9, null],
    ['added', null, 11],
    ['note', null, null],
  ]);
  expect(rows[1].spans).toEqual([{ text: 'two */', token: 'comment' }]);
  expect(rows[3].spans.filter((span) => span.changed)).toEqual([
    { text: '25', token: 'number', changed: true },
  ]);
});

test('each changed word is marked, also where lines were added between, but not in unrelated lines', () => {
  const lines = [
    '-send(mail, to, 3);',
    '-wait();',
    '+log("Sending");',
    '+send(post, to, 5);',
    '+nothing alike here',
  ];
  const marks = rowsOf(hunk(lines), 'notes').map((row) =>
    row.spans.filter((span) => span.changed).map(({ text }) => text),
  );
  expect(marks).toEqual([['mail', '3'], [], [], ['post', '5'], []]);
});

test('highlighting never changes the text', () => {
  const piece = fc.constantFrom('a', ' ', '"', '`', '/*', '*/', '<b>', '&', '\r', '😀', '😁', 'if', '1');
  const line = fc
    .tuple(fc.constantFrom('+', '-', ' '), fc.string({ unit: piece }))
    .map((parts) => parts.join(''));
  const path = fc.constantFrom('a.ts', 'a.html', 'a.py', 'Makefile', 'a.constructor', 'notes');
  const property = fc.property(fc.array(line), path, (lines, name) => {
    expect(rowsOf(hunk(lines), name).map((row) => textOf(row.spans))).toEqual(
      lines.map((text) => text.slice(1)),
    );
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});
