import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { RecordSplitter } from '../../src/worker/csv/records.ts';
import { read } from './files.ts';

/** Reads values as the second column of a file. */
async function column(values, separator = ',', settings = {}) {
  const lines = values.map((value) => `x${separator}${value.includes(separator) ? `"${value}"` : value}\n`);
  const { kinds, rows, notes } = await read(`key${separator}value\n${lines.join('')}`, settings);
  return { kind: kinds[1], values: rows.map((row) => row[1]), notes };
}

describe('layout', () => {
  const clean = {
    names: ['city', 'amount', 'day'],
    kinds: ['text', 'decimal', 'date'],
    rows: [
      ['Oslo', '1200.50', '2024-03-01'],
      ['Lima', '3.25', '2024-03-25'],
    ],
  };
  const header = 'city,amount,day\n';
  const body = 'Oslo,1200.50,2024-03-01\nLima,3.25,2024-03-25\n';

  test.each([
    ['a clean file', header + body],
    ['no final line break', (header + body).trim()],
    ['a BOM and CRLF', `\ufeff${(header + body).replaceAll('\n', '\r\n')}`],
    ['old Mac line breaks', (header + body).replaceAll('\n', '\r')],
    ['mixed line breaks', header.replace('\n', '\r\n') + body],
    ['tabs', (header + body).replaceAll(',', '\t')],
    ['a declared separator', `sep=|\n${(header + body).replaceAll(',', '|')}`],
    ['spaces after commas', (header + body).replaceAll(',', ', ')],
    ['every field quoted', (header + body).replace(/[^,\n]+/g, '"$&"')],
    ['trailing separators', (header + body).replaceAll('\n', ',\n')],
    ['empty rows', `\n${header}\n${body.replace('\n', '\n,,\n')}\n\n`],
    ['a title', `Sales, by city\n\n${header}${body}`],
    ['comments with a comma in them', `# Shop\n# Sales, 2024\n# ---\n\n${header}${body}`],
    ['more labelled values than rows', `${'From:,March\n'.repeat(4)}\n${header}${body}`],
    ['a padded title', `Sales report,,\n,,\n${header}${body}`],
    ['a footer', `${header}${body}\nExported by the shop\n`],
    ['a total', `${header}${body}Total,1203.75,\n`],
    ['a repeated header', header + body.replace('\n', `\n${header}`)],
    ['German conventions', 'city;amount;day\nOslo;1.200,50;01.03.2024\nLima;3,25;25.03.2024\n'],
    ['American conventions', `${header}Oslo,"$1,200.50",3/1/2024\nLima,$3.25,3/25/2024\n`],
  ])('reads %s', async (_, content) => expect(await read(content)).toMatchObject(clean));

  test('says what it left out', async () => {
    const { notes } = await read(`Sales report\n${header}${body}Total,1203.75,\n\nPage 1\n`);
    expect(notes).toMatch(/line 1 \("Sales report"\).*line 7 \("Page 1"\).*total.*line 5/s);
  });

  test('keeps a last row that is only called Total, and rows with gaps', async () => {
    expect((await read(`${header}${body}Total,7.00,2024-01-01\n`)).rowCount).toBe(3);
    expect((await read(`${header}Rome,,\n${body}Bern,,\n`)).rowCount).toBe(4);
  });

  test('prefers semicolons to the commas inside a regional file', async () => {
    expect(await read('\ufeffzip;price, net\r\n00417;3,50\r\n10115;1.212,00\r\n')).toMatchObject({
      names: ['zip', 'price, net'],
      rows: [
        ['00417', '3.50'],
        ['10115', '1212.00'],
      ],
    });
  });

  test.each([
    ['price\n3,50\n4,25\n', [['3.50'], ['4.25']]],
    ['name\nRoe, A\nDoe, B\n', [['Roe, A'], ['Doe, B']]],
    ['n\n1\n\n2\n\n', [['1'], [null], ['2']]],
  ])('reads %j as one column', async (content, rows) => expect((await read(content)).rows).toEqual(rows));

  test('loses no row of a file without a header', async () => {
    const table = await read(body);
    expect(table).toMatchObject({ names: ['column_1', 'column_2', 'column_3'], rows: clean.rows });
    expect(table.notes).toMatch(/first row looks like data/);
    expect((await read('a,b\nc,d\n', { header: false })).rowCount).toBe(2);
  });

  test('names every column, years and repeats too', async () => {
    expect((await read('land,2023,2024\nNO,5,6\n')).names).toEqual(['land', '2023', '2024']);
    expect((await read(',a,A,a_2\n0,x,y,z\n')).names).toEqual(['column_1', 'a', 'A_3', 'a_2']);
  });

  test('finds a header of years below a padded title', async () => {
    const { names, rows } = await read('Population,,,\n,,,\n,2021,2022,2023\nFR,1,2,3\nDE,4,5,6\n');
    expect(names).toEqual(['column_1', '2021', '2022', '2023']);
    expect(rows).toHaveLength(2);
  });

  test('reads a header alone as an empty table', async () => {
    expect(await read(header)).toMatchObject({ names: clean.names, rowCount: 0 });
  });

  test('reads another encoding when told', async () => {
    const bytes = Buffer.from('city,n\nZürich,1\n', 'latin1');
    await expect(read(bytes)).rejects.toMatchObject({
      code: 'unreadable_file',
      details: { setting: 'encoding' },
    });
    expect((await read(bytes, { encoding: 'windows-1252' })).rows).toEqual([['Zürich', '1']]);
  });

  test.each([
    ['', /no rows/],
    [`${header}${body}Bern,1,2,2024-01-01\n`, /Line 4 has 4 fields/],
    [`${header}${body}"Bern,1,2024-01-01\n`, /Line 4 opens a quote/],
    [`${header}${body}"a \\"b\\"",1,2024-01-01\n`, /Line 4 writes a quote/],
    ['a,b\0\0', /NUL character/],
  ])('refuses %j', (content, message) => expect(read(content)).rejects.toThrow(message));

  test('reads a value longer than its buffers', async () => {
    const long = 'é,\n'.repeat(1_000_000);
    expect((await read(`id,text\n1,"${long}"\n2,b\n`)).rows[0][1]).toBe(long);
  });
});

describe('types', () => {
  test.each([
    [['9007199254740993', '-1'], 'integer', ['9007199254740993', '-1']],
    [['123456789012345678901234567890'], 'integer', ['123456789012345678901234567890']],
    [['0.1', '12345678901234567890.25'], 'decimal', ['0.10', '12345678901234567890.25']],
    [['1,234.5', '(4.50)', '−2', ' .5 '], 'decimal', ['1234.50', '-4.50', '-2.00', '0.50']],
    [['1e-05', '2.5', 'inf', '6.02e23'], 'float', [0.00001, 2.5, 'Infinity', 6.02e23]],
    [['1.2345E+03', '-4.25e0', '5e-3', '２'], 'decimal', ['1234.500', '-4.250', '0.005', '2.000']],
    [['0.30000000000000004', '1.5'], 'float', [0.30000000000000004, 1.5]],
    [['5', 'N/A', ''], 'integer', ['5', null, null]],
    [['TRUE', 'false'], 'boolean', [true, false]],
    [['13/04/2024', '03/04/2024'], 'date', ['2024-04-13', '2024-04-03']],
    [['5 Mar 2024', 'March 6, 2024', '2024/3/7'], 'date', ['2024-03-05', '2024-03-06', '2024-03-07']],
    [
      ['2024-03-10T02:30:00.123456', '3/25/2024 12:05 AM'],
      'timestamp',
      ['2024-03-10 02:30:00.123456', '2024-03-25 00:05:00'],
    ],
    [
      ['2024-03-10T09:00:00+09:00', '2024-03-10 01:00Z'],
      'timestamptz',
      ['2024-03-10 00:00:00+00', '2024-03-10 01:00:00+00'],
    ],
  ])('reads %j as %s', async (texts, kind, values) =>
    expect(await column(texts)).toMatchObject({ kind, values }),
  );

  test.each([
    [['12', '007']],
    [['+4915112345678']],
    [['12E3', '4E1']],
    [['NA', 'NO']],
    [['1'.repeat(45)]],
    [['9007199254740993', '1.5e30']],
    [['2023-02-29']],
    [['2024-03-10 02:30:00.123456789']],
    [['2024-03-10 02:30:00Z', '2024-03-10 02:30:00']],
    [['25/03/24']],
  ])('keeps %j as text', async (values) =>
    expect(await column(values)).toMatchObject({ kind: 'text', values }),
  );

  test('a leading zero after 60,000 numbers makes the column text', async () => {
    const numbers = Array.from({ length: 60_000 }, (_, index) => String(index));
    const table = await read(`code\n${numbers.join('\n')}\n01234\n`);
    expect(table).toMatchObject({ kinds: ['text'], rowCount: 60_001 });
    expect(table.notes).toContain('line 60002 has "01234"');
  });

  test('any number with an exponent is read exactly', async () => {
    const number = fc.tuple(fc.integer({ min: -9999999, max: 9999999 }), fc.integer({ min: -6, max: 9 }));
    const property = fc.asyncProperty(fc.array(number, { minLength: 1, maxLength: 4 }), async (numbers) => {
      const texts = numbers.map(([digits, power]) => Number(`${digits}e${power}`).toExponential());
      expect((await column(texts)).values.map(Number)).toEqual(texts.map(Number));
    });
    await fc.assert(property, { seed: 754, numRuns: 100 });
  });

  test('names the value that keeps a column of numbers text', async () => {
    expect((await column(['#DIV/0!', '1.5', '2'])).notes).toContain('line 2 has "#DIV/0!"');
  });

  test('an ambiguous date stays text until its order is given', async () => {
    const { kind, notes } = await column(['03/04/2024', '05/06/2024']);
    expect(kind).toBe('text');
    expect(notes).toMatch(/2024-04-03 \(day first\) or 2024-03-04 \(month first\).*date order/);
    expect((await column(['03/04/2024'], ',', { dateOrder: 'mdy' })).values).toEqual(['2024-03-04']);
  });

  test('an ambiguous number stays text until another column or a setting decides', async () => {
    const { values, notes } = await column(['12.000'], ';');
    expect(values).toEqual(['12.000']);
    expect(notes).toMatch(/12.000 or 12000.*decimal mark/);
    expect((await column(['12.000'], ';', { decimal: ',' })).values).toEqual(['12000']);
    expect((await read('a;b\n12.000;3,5\n')).rows).toEqual([['12000', '3.5']]);
  });
});

describe('doubts', () => {
  test('short rows at the end are rows, and a footer can be kept', async () => {
    expect((await read('name,mail,n\nAnn,a,1\nBob,b,5\nCid\nDee\n')).rowCount).toBe(4);
    const file = 'name,n\nAnn,10\nBob,20\nTotal,30\nSource: the shop\n';
    expect(await read(file)).toMatchObject({ rowCount: 2, notes: expect.stringContaining('footer setting') });
    expect((await read(file, { footer: false })).rowCount).toBe(4);
  });

  test('a total that may be chance is kept until the setting says otherwise', async () => {
    const file = 'company,v\nShell,1\nBP,2\nTotal,3\n';
    expect(await read(file)).toMatchObject({ rowCount: 3, notes: expect.stringContaining('may be a total') });
    expect((await read(file, { footer: true })).rowCount).toBe(2);
  });

  test('numbers that may be versions or codes are pointed out', async () => {
    expect((await column(['1.10', '1.1', '1.9'])).notes).toMatch(
      /"1.10" is read as the number 1.1\b.*to text/,
    );
    expect((await column(['1E5', '1234'])).notes).toContain('"1E5" is read as the number 100000');
    expect((await column(['1.10', '2.25', '3'])).notes).toBe('');
  });

  test('subtotals, and numbers that may be addresses, are pointed out', async () => {
    expect((await read('area,n\nA,1\nB,2\nSubtotal,3\nC,4\n')).notes).toMatch(/Subtotals.*line 4/);
    expect((await column(['192.168.100.200', '10.100.100.101'], ';')).notes).toContain('"192.168.100.200"');
  });

  test('percentages are fractions, unless bare numbers are among them', async () => {
    expect(await column(['9%', '100%', '-12.5 %', 'n.a.'])).toMatchObject({
      values: ['0.090', '1.000', '-0.125', null],
      notes: expect.stringContaining('"9%" is read as 0.09'),
    });
    expect(await column(['9%', '12'])).toMatchObject({
      kind: 'text',
      notes: expect.stringContaining('"12"'),
    });
  });

  test('a first row of text that may be data is pointed out', async () => {
    expect((await read('Ann,North\nBob,South\nCid,North\n')).notes).toContain('"North" looks like a value');
  });
});

describe('chosen types', () => {
  const typed = (values, type, separator = ',') => column(values, separator, { types: { value: type } });

  test.each([
    ['text', ['1.10', '1.1'], ['1.10', '1.1']],
    ['integer', ['00417', '2.0', '1e3', 'NA'], ['417', '2', '1000', null]],
    ['integer', ['9'.repeat(45)], ['9'.repeat(45)]],
    ['decimal', ['1', '0.1234567890123456'], ['1.0000000000000000', '0.1234567890123456']],
    ['float', ['1', '2.5'], [1, 2.5]],
    ['boolean', ['yes', '0'], [true, false]],
    ['date', ['25.03.2024', '2024-03-01 00:00:00'], ['2024-03-25', '2024-03-01']],
    ['timestamp', ['2024-03-01'], ['2024-03-01 00:00:00']],
    ['timestamptz', ['2024-03-01T10:00:00+02:00'], ['2024-03-01 08:00:00+00']],
  ])('%s reads %j', async (kind, given, values) => {
    expect(await typed(given, kind)).toMatchObject({ kind, values });
  });

  test.each([
    ['integer', '1', '1.5'],
    ['integer', '1', 'many'],
    ['decimal', '1', 'NaN'],
    ['float', '1', '9007199254740993'],
    ['boolean', 'yes', 'maybe'],
    ['date', '2024-03-01', '2024-03-01 10:30:00'],
    ['date', '2024-03-01', '2024-02-30'],
    ['timestamp', '2024-03-01', '2024-03-01T10:30:00Z'],
  ])('%s refuses what it would change, after %s: %s', async (type, good, bad) => {
    await expect(typed([good, bad], type)).rejects.toThrow(`Column "value" has "${bad}" on line 3`);
  });

  test('a type does not settle an ambiguous spelling', async () => {
    await expect(typed(['03/04/2024'], 'date')).rejects.toMatchObject({ details: { setting: 'dateOrder' } });
    await expect(typed(['12.000'], 'integer', ';')).rejects.toMatchObject({
      details: { setting: 'decimal' },
    });
  });

  test('a type for a column that is gone is pointed out', async () => {
    expect((await read('a,b\n1,2\n', { types: { c: 'text' } })).notes).toContain('"c"');
  });
});

describe('any text', () => {
  const pieces = ['a', 'é', '😀', ',', ';', '"', '\n', '\r\n', ' ', '\\N', '#', "'", '\t'];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 5 }).map((parts) => parts.join(''));
  const row = fc.tuple(
    text.map((value) => `k${value}`),
    fc.option(text.map((value) => `${value}z`)),
    fc.option(text),
  );
  const table = fc.array(row, { minLength: 1, maxLength: 6 });
  const field = (value) =>
    value !== null && /^$|[",\r\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : (value ?? '');
  const write = (rows, newline) => rows.map((fields) => fields.map(field).join(',') + newline).join('');

  test('comes back from an RFC 4180 file', async () => {
    const property = fc.asyncProperty(table, fc.constantFrom('\n', '\r\n'), async (rows, newline) => {
      expect((await read(write([['a', 'b', 'c'], ...rows], newline))).rows).toEqual(rows);
    });
    await fc.assert(property, { seed: 4180, numRuns: 200 });
  });

  test('splits the same wherever the chunks end', () => {
    const property = fc.property(table, fc.integer({ min: 1, max: 7 }), (rows, size) => {
      const content = write(rows, '\r\n');
      const records = [];
      const splitter = new RecordSplitter({ separator: ',', spaced: false }, (fields) =>
        records.push(fields),
      );
      for (let at = 0; at < content.length; at += size) splitter.push(content.slice(at, at + size));
      splitter.push('', true);
      expect(records).toEqual(rows);
    });
    fc.assert(property, { seed: 4180, numRuns: 500 });
  });
});
