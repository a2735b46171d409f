import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parquetOf, read } from '../queries/files.ts';
import { partsOf, styled, zipped } from '../queries/workbooks.ts';
import { damagedBytes, damagedJson, damagedText, expectTakenOrRefused } from './damage.ts';

const csv = [
  'id,name,total,day,at\n1,"Oslo, N",1.50,2024-02-28,2024-03-01T10:00:00+01:00\n2,Lima,"1,234.5",2024-12-31,\n',
  'Report\r\n\r\nday;share;sum\r\n25.03.2024 10:15;9%;1.234,50\r\n26.03.2024 23:59;12,5%;(4,50)\r\nTotal;;1.230,00\r\n',
  'a\tb\tc\n1.5e3\t25 Mar 2024\ttrue\n$3\t3/25/2024 1:05 PM\tfalse\n',
];
const rows = [
  { id: 1, day: '2024-02-28', tags: ['a', { b: 1.5 }], at: '2024-03-01T10:00:00Z' },
  { id: 2.5, name: 'é', on: true },
];
const json = fc.oneof(
  damagedJson(rows),
  damagedJson({ reply: { items: rows } }),
  damagedJson({ columns: [{ name: 'a' }, 'b'], rows: [[1, 'x']] }),
  damagedText(rows.map((row) => JSON.stringify(row)).join('\n')),
);

const sheet = [
  ['name', 'day', 'code', 'time'],
  [
    '<c r="A2" t="s"><v>0</v></c>',
    styled('dd/mm/yyyy', 45352.5),
    styled('00000', 417),
    styled('[h]:mm', 1.5),
  ],
  [null, '<c t="d"><v>2024-03-01</v></c>', '<c><f>1+1</f><v>2</v></c>', '<c t="b"><v>1</v></c>'],
];
const parts = partsOf({ S: sheet }, { strings: '<si><t>a&amp;_x000D_&#233;</t></si>', merges: ['A2:A3'] });
const damagedParts = fc
  .constantFrom('xl/0.xml', 'xl/0.xml', ...Object.keys(parts))
  .chain((name) => damagedText(parts[name]).map((xml) => zipped({ ...parts, [name]: xml })));

const parquet = await parquetOf(`SELECT i, 'n' || i AS s, i * 1.5 AS d, [{'k': i}] AS l FROM range(20) t(i)`);

test.each<[string, fc.Arbitrary<unknown>]>([
  ['CSV', damagedText(...csv)],
  ['CSV bytes', damagedBytes(...csv.map((text) => Buffer.from(text)))],
  ['JSON', json],
  ['Parquet', damagedBytes(parquet)],
  ['a zip', damagedBytes(zipped(parts))],
  ["a workbook's XML", damagedParts],
])('damage to %s leaves a table, or a reason why not', (_, files) =>
  expectTakenOrRefused(files, read, { runs: 40, refusals: ['unreadable_file'] }),
);

test.each([
  ['CSV', (value) => `a,b\n1,"${value}"\n`],
  ['JSON', (value) => `[{"a": 1, "b": "${value}"}]`],
])('a row of %s may hold 16 MB, even of what starts as a number, and no more', async (_, fileOf) => {
  const value = '1,'.repeat(2 ** 23 - 10);
  expect((await read(fileOf(value))).rows[0][1] === value).toBe(true);
  await expect(read(fileOf(value + value.slice(0, 30)))).rejects.toThrow('longer than 16 MB');
});
