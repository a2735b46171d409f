import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { JsonScanner } from '../../src/worker/files/json/scanner.ts';
import { parquetOf, read } from './files.ts';
import { styled, workbook } from './workbooks.ts';

describe('JSON', () => {
  const objects = [
    '{"city": "Oslo", "n": 1.50, "day": "2024-03-01"}',
    '{"day":"2024-03-25","city":"Lima","n":3}',
  ];
  const arrays = '[["Oslo", 1.50, "2024-03-01"], ["Lima", 3, "2024-03-25"]]';

  test.each([
    ['an array', `\ufeff[\r\n  ${objects.join(',\r\n  ')}\r\n]`],
    ['an array in an object', `{"page": 1, "tags": ["a"], "reply": {"items": [${objects}]}}`],
    ['lines', `${objects.join('\n\n')}\n`],
    [
      'rows under their columns',
      `{"columns": [{"name": "city"}, {"name": "n"}, {"name": "day"}], "rows": ${arrays}}`,
    ],
  ])('reads %s', async (_, content) => {
    expect(await read(content)).toMatchObject({
      names: ['city', 'n', 'day'],
      kinds: ['text', 'decimal', 'date'],
      rows: [
        ['Oslo', '1.50', '2024-03-01'],
        ['Lima', '3.00', '2024-03-25'],
      ],
    });
  });

  test('keeps every digit, and text as text', async () => {
    const wide = `1${'0'.repeat(45)}1`;
    const { rows, kinds } = await read(
      `[{"a": 9007199254740993, "b": 0.1000000000000000055, "c": ${wide}, "d": {"x": [1.10, "a b"]}, "e": "12", "f": "NA", "g": 1e5}]`,
    );
    expect(rows).toEqual([
      ['9007199254740993', '0.1000000000000000055', wide, '{"x":[1.10,"a b"]}', '12', 'NA', '100000'],
    ]);
    expect(kinds).toEqual(['integer', 'decimal', 'text', 'json', 'text', 'text', 'integer']);
  });

  test('loses no key or type that comes late', async () => {
    const result = await read(`${'{"a": 1, "b": 2}\n'.repeat(70_000)}{"a": "x", "b": 0.5, "A": true}`);
    expect(result).toMatchObject({
      names: ['a', 'b', 'A_2'],
      kinds: ['text', 'decimal', 'boolean'],
      rowCount: 70_001,
    });
    expect(result.notes).toContain('row 1 has a number, and row 70001 has text');
  });

  test('says which array it read, and reads another', async () => {
    const content = '{"users": [{"a": 1}], "orders": [{"b": 1}, {"b": 2}]}';
    expect((await read(content)).notes).toBe('Read the array "orders". The file also has "users".');
    expect((await read(content, { sheet: 'users' })).names).toEqual(['a']);
    expect((await read(content, { fileType: 'jsonl' })).names).toEqual(['users', 'orders']);
  });

  test('reads what Python writes, and points out numbers in quotes', async () => {
    const result = await read('[{"a": NaN, "b": "1"}, {"a": -Infinity, "b": "2.5"}, {"a": 1.5}]', {
      fileType: 'jsonl',
    });
    expect(result.rows.map(([a]) => a)).toEqual(['NaN', '-Infinity', 1.5]);
    expect(result.notes).toContain('"b" is kept as text: its numbers are in quotes');
  });

  test('gives a column the chosen type', async () => {
    const types = { a: 'integer' };
    expect((await read('[{"a": "12"}, {"a": 3}]', { types })).rows).toEqual([['12'], ['3']]);
    await expect(read('[{"a": 1}, {"a": 2.5}]', { types })).rejects.toThrow('"2.5" on row 2');
  });

  test.each([
    ['[{"a": 1},\n{"a": 2', 'line 2 is never closed'],
    ['[{"a": 1}', 'never closed'],
    ['[{"a": 1},\n{"a": 1, "long key": 1,\n"b": None}]', 'Line 3 is not valid JSON'],
    ['[{"a": 1},]', 'Line 1 is not valid JSON'],
    ['{"a": 1}\n{"a": 2}\nend', 'Line 3 is not valid JSON'],
    ['[{"a": 1}]\n[{"a": 2}]', 'Line 2 is not valid JSON'],
    ['[{"a": 1, "a": 2}]', 'key "a" twice'],
    ['[]', 'no rows'],
  ])('refuses %j', (content, message) => expect(read(content)).rejects.toThrow(message));

  test('finds each value wherever the chunks end', async () => {
    const property = fc.asyncProperty(
      fc.array(fc.json()),
      fc.integer({ min: 1, max: 9 }),
      async (values, size) => {
        const text = values.join('\n');
        async function* chunks() {
          for (let at = 0; at < text.length; at += size) yield text.slice(at, at + size);
        }
        const scanner = new JsonScanner(chunks(), true);
        for (const value of values) expect(await scanner.value()).toBe(value);
        expect(await scanner.peek()).toBeUndefined();
      },
    );
    await fc.assert(property, { seed: 8259, numRuns: 200 });
  });
});

describe('Parquet', () => {
  test('keeps wide and nested values', async () => {
    const wide = '9'.repeat(38);
    const file = await parquetOf(`SELECT ${wide}::DECIMAL(38,0) AS d, 18446744073709551615::UBIGINT AS u,
      {'k': [9007199254740993, NULL]} AS s, MAP {'a': 1.50} AS m, TIMESTAMP_NS '2024-03-01 00:00:00.123456789' AS t`);
    expect((await read(file)).rows[0]).toEqual([
      wide,
      '18446744073709551615',
      "{'k': [9007199254740993, NULL]}",
      '{a=1.50}',
      '2024-03-01 00:00:00.123456789',
    ]);
  });

  test('gives a column the chosen type, in step with the others', async () => {
    const file = await parquetOf('SELECT i, i::VARCHAR AS s, i / 2 AS half FROM range(3000) t(i)');
    const { rows, kinds } = await read(file, { types: { s: 'integer' } });
    expect([kinds[1], rows[199]]).toEqual(['integer', ['199', '199', 99.5]]);
    await expect(read(file, { types: { half: 'integer' } })).rejects.toThrow('"0.5" on row 2');
  });

  test('refuses a file that is cut off', async () => {
    const file = await parquetOf('FROM range(3000)');
    await expect(read(file.subarray(0, 500))).rejects.toThrow(/^The file cannot be read as Parquet[^/]*$/);
  });
});

describe('xlsx', () => {
  const cell = async (xml, options) =>
    (
      await read(
        workbook(
          {
            S: [
              ['key', 'value'],
              ['x', xml],
            ],
          },
          options,
        ),
        { header: true },
      )
    ).rows[0][1];

  test.each([
    [styled('dd/mm/yyyy', 45352), '2024-03-01'],
    [styled('dd/mm/yyyy', 45352.104166666664), '2024-03-01 02:30:00'],
    [styled('dd/mm/yyyy', 59), '1900-02-28'],
    [styled('dd/mm/yyyy', 61), '1900-03-01'],
    [styled('00000', 417), '00417'],
    [styled('0.0%', 0.125), '0.125'],
    [styled('[h]:mm', 1.5), '36:00:00'],
    [styled('h:mm AM/PM', 0.75), '18:00:00'],
    [styled('#,##0.00 "days"', '1.1000000000000001'), '1.1'],
    [styled('General', '9007199254740993'), '9007199254740993'],
    ['<c><f>1+1</f><v>2</v></c>', '2'],
    ['<c t="str"><f>A1</f><v>a &amp; b_x000A_c</v></c>', 'a & b\nc'],
    ['<c t="b"><v>1</v></c>', true],
    ['<c t="e"><v>#DIV/0!</v></c>', '#DIV/0!'],
  ])('reads %s', async (xml, value) => expect(await cell(xml)).toBe(value));

  test('reads dates from 1904, and shared text in runs', async () => {
    expect(await cell(styled('dd/mm/yyyy', 43890), { properties: 'date1904="1"' })).toBe('2024-03-01');
    const strings = '<si><r><t>To</t></r><r><t>kyo</t></r><rPh><t>sound</t></rPh></si>';
    expect(await cell('<c t="s"><v>0</v></c>', { strings })).toBe('Tokyo');
  });

  test('finds the table in a report', async () => {
    const rows = [
      [null, 'Sales report'],
      [],
      [null, 'region', 'Sales', null],
      [null, null, 'q1', 'q2'],
      [null, 'North', 10, 1.234],
      [null, null, null, 2],
      [],
      [null, 'South', 20, '<c><f>1+1</f></c>'],
      [null, 'Total', 30, 3.234],
    ];
    const result = await read(
      workbook({ S: rows }, { merges: ['B1:D1', 'B3:B4', 'C3:D3', 'B5:B6', 'C5:C6'] }),
    );
    expect(result.names).toEqual(['region', 'q1', 'q2']);
    expect(result.rows).toEqual([
      ['North', '10', '1.234'],
      ['North', null, '2.000'],
      ['South', '20', null],
    ]);
    expect(result.notes).toMatch(/without their results, as in row 8.*row 1 \("Sales report"\).*row 9/s);
  });

  test("the decimal comma of one column's text does not touch another's numbers", async () => {
    expect(
      (
        await read(
          workbook({
            S: [
              ['a', 'b'],
              ['3,5', 1.234],
            ],
          }),
        )
      ).rows,
    ).toEqual([['3.5', '1.234']]);
  });

  test('reads the first sheet that has values, or the chosen one', async () => {
    const file = workbook({ Empty: [], One: [['a'], [1]], Two: [['b'], [2]] });
    expect(await read(file)).toMatchObject({
      names: ['a'],
      detected: { sheet: 'One', sheets: ['Empty', 'One', 'Two'] },
    });
    expect(await read(file, { sheet: 'two' })).toMatchObject({ names: ['b'], notes: '' });
    await expect(read(file, { sheet: 'Three' })).rejects.toMatchObject({
      remedy: 'It has "Empty", "One", "Two".',
    });
  });

  test('passes over a sheet of remarks', async () => {
    expect(
      (
        await read(
          workbook({
            About: [['Read me']],
            Data: [
              ['a', 'b'],
              [1, 2],
            ],
          }),
        )
      ).names,
    ).toEqual(['a', 'b']);
  });

  test('refuses a zip bomb, even one that understates its size, and a file that is cut off', async () => {
    const bomb = Buffer.from(workbook({ S: [[' '.repeat(20_000_000)]] }));
    await expect(read(bomb)).rejects.toThrow('unpacks to 19 MiB');
    bomb.writeUInt32LE(1000, bomb.lastIndexOf('PK\x01\x02') + 24);
    await expect(read(bomb)).rejects.toThrow('damaged');
    await expect(read(bomb.subarray(0, 900))).rejects.toThrow('damaged');
  });
});

test.each([
  ['an old Excel workbook', Buffer.from('d0cf11e0a1b11ae1', 'hex')],
  ['compressed', gzipSync('a,b\n')],
  ['a zip archive, but not', zipSync({ 'a.csv': strToU8('a,b\n') })],
  ['a PDF', '%PDF-1.7'],
  ['HTML', '<html><table>'],
])('a wrong file is named: %s', (what, content) =>
  expect(read(content)).rejects.toThrow(`The file is ${what}`),
);
