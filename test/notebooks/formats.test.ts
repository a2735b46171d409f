import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CELL_DEFAULTS } from '../../src/common/notebooks/model.ts';
import { readIpynb, writeIpynb } from '../../src/server/notebooks/formats/ipynb.ts';
import { readMarkdown, writeMarkdown } from '../../src/server/notebooks/formats/markdown.ts';

const pieces = ['\n', '\n', ' ', 'a', '```', '```sql', '<!-- cell -->', '\\', '-->', '%%sql', 'é', '\u2028'];
const awkward = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(''));
const cell = fc.record({
  kind: fc.constantFrom('sql', 'markdown', 'javascript'),
  source: awkward,
  name: fc.constantFrom(null, 'sales'),
  connectorId: fc.constantFrom(null, 'abc'),
  rowLimit: fc.constantFrom(null, 5, 100_000),
  view: fc.constantFrom('table', 'pivot', 'chart'),
  pivot: fc.option(awkward.map((column) => ({ rows: [{ column }], measure: { fn: 'count' } }))),
  hideSource: fc.boolean(),
  hideOutput: fc.boolean(),
  chart: fc.option(awkward.map((x) => ({ type: 'bar', x, y: [{ fn: 'count' }] }))),
});

const parameters = fc.array(awkward, { maxLength: 2 }).map((values) =>
  values.map((value, n) => ({
    name: `p${n}`,
    type: 'choice',
    value,
    choices: [value],
    label: value.slice(0, 99),
  })),
);

test.each([
  ['ipynb', writeIpynb, readIpynb],
  ['Markdown', writeMarkdown, readMarkdown],
])('any notebook comes back whole from %s', (_, write, read) => {
  fc.assert(
    fc.property(awkward, fc.array(cell), parameters, (name, cells, parameters) => {
      const back = read(write(name, cells, parameters));
      expect(back.parameters ?? []).toEqual(parameters);
      expect(back.name).toBe(name);
      expect(back.cells.map((read) => ({ ...CELL_DEFAULTS, ...read }))).toEqual(cells);
    }),
    { seed: 3, numRuns: 300 },
  );
});

describe('a Jupyter notebook', () => {
  const code = (source, metadata = {}) =>
    readIpynb(JSON.stringify({ nbformat: 4, metadata, cells: [{ cell_type: 'code', source }] }));

  test.each([
    ['%%sql\nselect 1', 'select 1', null],
    [['%%sql\r\n', 'select 1'], 'select 1', null],
    ['%%sql select 1\nfrom t', 'select 1\nfrom t', null],
    ['%%sql --save top --no-execute\nselect 1', 'select 1', 'top'],
    ['%%sql postgresql://me:secret@db/shop totals <<\nselect 1', 'select 1', 'totals'],
    ['%sql select 1', 'select 1', null],
  ])('%j is a query', (source, sql, name) => {
    expect(code(source).cells).toEqual([{ kind: 'sql', source: sql, name }]);
  });

  test.each(['print(1)', '%sql duckdb://', '%sql engine --alias a', '%sql select 1\nprint(1)', '%%sqlcmd x'])(
    '%j is kept as text, with a note',
    (source) => {
      expect(code(source)).toMatchObject({
        cells: [{ kind: 'markdown', source: `\`\`\`python\n${source}\n\`\`\`` }],
        notes: [expect.stringContaining('kept as text')],
      });
    },
  );

  test('with a SQL kernel has a query in every code cell', () => {
    expect(code('select 1', { language_info: { name: 'SQL' } }).cells).toEqual([
      { kind: 'sql', source: 'select 1' },
    ]);
  });

  test.each([
    ['{"cells": [', /not valid JSON/],
    ['{"nbformat": 3, "worksheets": []}', /only format 4/],
    ['{"nbformat": 4, "cells": [{"cell_type": "code"}]}', /cells\.0\.source/],
  ])('%s is refused', (text, message) => {
    expect(() => readIpynb(text)).toThrow(message);
  });
});

describe('a Markdown file', () => {
  test('without comments is split at its SQL blocks', () => {
    expect(
      readMarkdown('# Title\r\n\r\n```SQL\r\nselect 1\r\n```\r\n\r\n```js\r\nx\r\n```\r\n').cells,
    ).toEqual([
      { kind: 'markdown', source: '# Title' },
      { kind: 'sql', source: 'select 1' },
      { kind: 'markdown', source: '```js\nx\n```' },
    ]);
  });

  test('keeps text added below a query', () => {
    expect(readMarkdown('<!-- cell -->\n```sql\nselect 1\n```\nAdded later\n').cells).toEqual([
      { source: 'select 1' },
      { kind: 'markdown', source: 'Added later' },
    ]);
  });

  test('with an unclosed query is refused, naming the cell', () => {
    expect(() => readMarkdown('Text\n<!-- cell -->\n```sql\nselect 1')).toThrow(/Cell 2 is a SQL cell/);
  });
});
