import { expect, test } from 'vitest';
import { diffLinesOf } from '../../src/web/documents/figures/diff-lines.ts';

const read = (source) =>
  diffLinesOf(source)?.map(({ kind, before = '', after = '', text }) => `${kind} ${before}:${after} ${text}`);

test('a unified diff has its files and line numbers', () => {
  expect(read('Why\n\n--- a/old.ts\n+++ b/new.ts\n@@ -4,2 +4,2 @@ main\n a\n--- b\n+c')).toEqual([
    'note : Why',
    'file : old.ts → new.ts',
    'hunk : @@ -4,2 +4,2 @@ main',
    'same 4:4 a',
    'removed 5: -- b',
    'added :5 c',
  ]);
});

test('lines with signs alone are a diff too', () => {
  expect(read('[package]\n-a\n+b')).toEqual(['same : [package]', 'removed : a', 'added : b']);
});

test.each(['', 'just words', '@@ -1,3 +1,3 @@\n-a\n+b', '@@ -1 +1 @@\n-a\n+b\n+c'])(
  '%j is no diff',
  (source) => {
    expect(read(source)).toBeUndefined();
  },
);
