import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const read = (path: string) => readFileSync(join(import.meta.dirname, '..', path), 'utf8');

const TITLE = /(?:\btest|\))\(\s*(['"`])(.+?)\1,/g;

test('every promise in the security page names a test that exists', () => {
  const tables = read('../docs/security.md').match(/(?<=\| Promise \| Test \|\n.*\n)(\|.*\n)+/g) ?? [];
  const promises = tables.flatMap((table) => table.trim().split('\n'));
  expect(promises.length).toBeGreaterThan(30);
  for (const promise of promises) {
    const named = [...promise.matchAll(/`(\S+\.ts)` “(.+?)”/g)];
    expect(named, promise).not.toEqual([]);
    for (const [, file, words] of named) {
      const titles = [...read(file).matchAll(TITLE)].map((match) => match[2]);
      expect
        .soft(
          titles.some((title) => title.includes(words)),
          `${file}: ${words}`,
        )
        .toBe(true);
    }
  }
});
