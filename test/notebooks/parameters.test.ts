import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import * as Y from 'yjs';
import { readContent, setContent } from '../../src/common/notebooks/content.ts';
import { inspectNotebook } from '../../src/common/notebooks/inspect.ts';
import { parametersOf } from '../../src/common/notebooks/parameters.ts';
import { selectionOf } from '../../src/common/notebooks/staleness.ts';
import { parseRange } from '../../src/common/parameters/dates.ts';
import { faultIn, resolveParameters } from '../../src/common/parameters/values.ts';
import { aether } from '../support/cli.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { notebookOf, rowsOf } from './rig.ts';

describe('dates', () => {
  test.each([
    ['2024-02-29', '2024-02-29', '2024-02-29'],
    [' Yesterday', '2024-03-30', '2024-03-30'],
    ['1 month ago', '2024-02-29', '2024-02-29'],
    ['this week', '2024-03-25', '2024-03-31'],
    ['last  week', '2024-03-18', '2024-03-24'],
    ['last 7 days', '2024-03-24', '2024-03-30'],
    ['last quarter', '2023-10-01', '2023-12-31'],
    ['next 2 months', '2024-04-01', '2024-05-31'],
    ['year to date', '2024-01-01', '2024-03-31'],
    ['end of last month', '2024-02-29', '2024-02-29'],
    ['2024-01-15 to last month', '2024-01-15', '2024-02-29'],
    ['2 weeks ago..today', '2024-03-17', '2024-03-31'],
  ])('on Sunday 2024-03-31, %j is %s to %s', (text, start, end) => {
    expect(parseRange(text, '2024-03-31')).toEqual({ start, end });
  });

  test.each(['', '2023-02-29', '03/04/2024', 'today..yesterday', 'last 0 days', '9999 years ago', 'today..'])(
    '%j is refused',
    (text) => expect(parseRange(text, '2024-03-31')).toBeUndefined(),
  );

  test('on any day, this period holds today and follows the last without a gap', () => {
    const day = fc
      .integer({ min: 0, max: 40_000 })
      .map((n) => new Date(n * 86_400_000).toJSON().slice(0, 10));
    fc.assert(
      fc.property(day, fc.constantFrom('day', 'week', 'month', 'quarter', 'year'), (today, unit) => {
        const { start, end } = parseRange(`this ${unit}`, today);
        expect([start, today, end]).toEqual([start, today, end].sort());
        expect(parseRange('tomorrow', parseRange(`last ${unit}`, today).end).start).toBe(start);
      }),
      { seed: 5 },
    );
  });

  test("today is that of the parameter's time zone", () => {
    const today = (timeZone) =>
      resolveParameters([{ name: 'd', type: 'date', value: 'today', timeZone }], Date.UTC(2024, 2, 1, 1)).d
        .value;
    expect([today(undefined), today('America/Los_Angeles')]).toEqual(['2024-03-01', '2024-02-29']);
  });
});

test.each([
  ['number', '1; drop table t'],
  ['boolean', 'yes'],
  ['date', 'yesterday..today'],
  ['date_range', '2030-01-01..2029-01-01'],
  ['choice', 'c'],
  ['choice', ['a']],
  ['multiple_choice', ['a', 'c']],
])('a %s cannot be %j', (type, value) => {
  expect(faultIn({ name: 'p', type, value, choices: ['a', 'b'] })).toMatch(/^must be/);
});

test.each(['2024-01-01..today', 'last week..2999-01-01', 'last month..2030-12-31', 'today..next week'])(
  'a range can be %j',
  (value) => {
    expect(faultIn({ name: 'p', type: 'date_range', value })).toBeUndefined();
  },
);

describe('the document', () => {
  test('can be set to what it held before', () => {
    const doc = new Y.Doc();
    const parameters = ['b', 'a'].map((name) => ({ name, type: 'text', value: name }));
    setContent(doc, { cells: [{ source: '1' }, { source: '2' }, { source: '3' }], parameters });
    const before = readContent(doc);
    expect(before.parameters).toEqual(parameters);
    setContent(doc, { cells: [{ ...before.cells[2], hideSource: true }, { source: '4' }, before.cells[0]] });
    expect(readContent(doc)).toMatchObject({
      cells: [{ source: '3' }, { source: '4' }, { source: '1' }],
      parameters: [],
    });
    setContent(doc, before);
    expect(readContent(doc)).toEqual(before);
  });

  test.each([
    ['n', { type: 'choice', choices: ['a'], value: 'b', position: 'a0' }, /one of its choices/],
    ['n', { type: 'date', value: null, timeZone: 'Mars', position: 'a0' }, /time zone/],
    ['no name', { type: 'text', value: '', position: 'a0' }, /must start with a letter/],
    ['n', new Y.Map(), /position/],
  ])('refuses a bad parameter (%#)', (name, stored, message) => {
    const doc = new Y.Doc();
    const transaction = doc.transact((made) => {
      parametersOf(doc).set(name, stored);
      return made;
    });
    expect(() => inspectNotebook(doc, transaction)).toThrow(message);
  });
});

describe('on a server', () => {
  let server: InProcessServer;
  let admin: Person;
  let member: Person;
  beforeAll(async () => {
    server = await startTestServer();
    admin = await firstAdmin(server);
    member = await addMember(admin);
  });
  afterAll(() => server.stop());

  async function withParameters(parameters, ...cells) {
    const notebook = await notebookOf(admin, ...cells);
    for (const parameter of parameters) await admin.api.parameters.set({ id: notebook.id, ...parameter });
    return notebook;
  }
  const REGIONS = { name: 'regions', type: 'multiple_choice', choices: ['N', 'S', "O'"], value: ['N'] };

  test('values are bound by type, and a change makes stale only what used it', async () => {
    const notebook = await withParameters(
      [
        { name: 'who', value: "O'Neil & Sons\\" },
        { name: 'n', type: 'number', value: '9007199254740993' },
        { name: 'span', type: 'date_range', value: '2024-03-01..2024-03-31' },
      ],
      { name: 'a', source: 'select {{who}} w, {{n}} n -- {{old}}' },
      'select n from a',
      'select ({{span.end}} - {{span.start}})::int -- {{n}}',
    );
    const outputs = await notebook.run();
    expect(await rowsOf(admin, outputs[0])).toEqual([["O'Neil & Sons\\", '9007199254740993']]);
    expect(await rowsOf(admin, outputs[2])).toEqual([[30]]);
    expect(outputs[2].result.sql).toContain("DATE '2024-03-31' - DATE '2024-03-01'");
    await admin.api.parameters.set({ id: notebook.id, name: 'n', value: '2' });
    expect((await notebook.outputs()).map(({ stale }) => stale)).toEqual([true, true, false]);
  });

  test('someone who may only run gives values for their run, within the choices', async () => {
    const source = "from (values ('N'), ('S'), ('O''')) t(r) where r in ({{regions}})";
    const notebook = await withParameters([REGIONS], { name: 'a', source }, { name: 'b', source: 'from a' });
    await share(admin, notebook.id, member, ['view', 'run']);
    await notebook.run();
    const outputs = await notebook.run({ cellIds: ['b'], params: { regions: ["O'", 'S'] } }, member);
    expect(await rowsOf(member, outputs[1])).toEqual([['S'], ["O'"]]);
    expect((await admin.api.notebooks.get({ id: notebook.id })).parameters).toEqual([REGIONS]);
    await expect(notebook.run({ params: { regions: ['W'] } }, member)).rejects.toThrow(/among its choices/);
    await expect(notebook.run({ params: { region: 'N' } }, member)).rejects.toThrow(/no parameter region/);

    const run = await aether(
      ['notebooks', 'run', notebook.id, '--param', 'regions=N', '--param', 'regions=S'],
      { as: member },
    );
    expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining('2 rows') });
  });

  test('a placeholder without a value says why, and where', async () => {
    const notebook = await withParameters(
      [
        { name: 'n', type: 'number' },
        { name: 'span', type: 'date_range', value: 'last week' },
      ],
      'select {{nope}}',
      'select {{n}}',
      'select {{span}}',
      'select {{span.start}};\nselect {{span.end}}, oops',
    );
    expect((await notebook.run()).map(({ error }) => error)).toMatchObject([
      { message: 'There is no parameter nope.', details: { position: 7 } },
      { message: 'The parameter n has no value.' },
      { remedy: 'Write {{span.start}} and {{span.end}}.' },
      { details: { position: 44 } },
    ]);
  });

  test('a selection runs alone, for those who may edit, and its result is not that of the cell', async () => {
    const notebook = await notebookOf(admin, 'select oops;\nselect 2; select oops');
    await share(admin, notebook.id, member, ['view', 'run']);
    const { cells } = await admin.api.notebooks.get({ id: notebook.id });
    const seen = [selectionOf(cells[0], 13, 21)];
    const [output] = await notebook.run({ seen });
    expect([await rowsOf(admin, output), output.stale]).toEqual([[[2]], true]);
    await expect(notebook.run({ seen }, member)).rejects.toMatchObject({ code: 'conflict' });
  });
});
