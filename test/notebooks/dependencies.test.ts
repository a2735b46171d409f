import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { planRun } from '../../src/common/notebooks/dependencies.ts';
import { CELL_DEFAULTS } from '../../src/common/notebooks/model.ts';
import { queryOf, staleCells } from '../../src/common/notebooks/staleness.ts';

const cell = (name, source, more = {}) => ({ ...CELL_DEFAULTS, id: name, name, source, ...more });
const order = (cells, wanted = cells, done = []) =>
  planRun(cells, wanted, ({ id }) => done.includes(id)).map((step) => step.cell.id);

describe('a run', () => {
  test('goes from top to bottom, but a cell waits for those it reads', () => {
    const cells = [cell('a', 'from "C"'), cell('b', 'select 1'), cell('c', 'select 2')];
    expect(order(cells)).toEqual(['b', 'c', 'a']);
  });

  test('leaves out Markdown, and cells with nothing but comments', () => {
    expect(order([cell('a', 'select 1', { kind: 'markdown' }), cell('b', ' -- later')])).toEqual([]);
  });

  test('of one cell takes in only those of its inputs that have no result', () => {
    const cells = [cell('a', 'select 1'), cell('b', 'select 1'), cell('c', 'from a, b')];
    expect(order(cells, [cells[2]], ['a'])).toEqual(['b', 'c']);
  });

  test.each([
    ['select b from t', {}, []],
    ["select 'from b' -- from b", {}, []],
    ['select * from b', { connectorId: 'warehouse' }, []],
    ['select * from a', {}, []],
    ['with x as (select 1), b as (select (1)) select * from b', {}, []],
    ['with b as (select * from b) select * from b', {}, ['b']],
    ['with x as (with b as (select 1) from b) from b', {}, ['b']],
    ['select * from t join B using (id)', {}, ['b']],
  ])('sees what %j %j reads', (source, more, reads) => {
    const cells = [cell('a', source, more), cell('b', 'select 1')];
    const [step] = planRun(cells, [cells[0]], () => true);
    expect(step.reads.map(({ id }) => id)).toEqual(reads);
  });

  test('names a cycle at each cell on it', () => {
    const cells = [cell('d', 'from a'), cell('a', 'from b'), cell('b', 'from c'), cell('c', 'from a')];
    expect(planRun(cells, cells, () => false).map((step) => [step.cell.id, step.cycle?.join('')])).toEqual([
      ['a', 'abca'],
      ['d', undefined],
      ['b', 'bcab'],
      ['c', 'cabc'],
    ]);
  });

  test('of any graph has each cell once, after its inputs unless it is on a cycle', () => {
    const graph = fc.array(fc.array(fc.nat(7), { maxLength: 2 }), { maxLength: 8 });
    fc.assert(
      fc.property(graph, (edges) => {
        const cells = edges.map((to, n) => cell(`c${n}`, `from ${['t', ...to.map((m) => `c${m}`)].join()}`));
        const steps = planRun(cells, cells, () => false);
        const planned = steps.map((step) => step.cell);
        expect(planned.map(({ id }) => id).sort()).toEqual(cells.map(({ id }) => id));
        for (const [at, step] of steps.entries()) {
          for (const input of step.cycle ? [] : step.reads) expect(planned.indexOf(input)).toBeLessThan(at);
        }
      }),
      { seed: 5, numRuns: 300 },
    );
  });
});

describe('a result is stale', () => {
  const cells = [cell('a', 'from sales'), cell('b', 'from a')];
  const output = (ran, input) => ({
    cellId: ran.id,
    query: queryOf(ran),
    result: { id: `${ran.id}1`, rowCount: 10, cut: null, inputs: [input] },
  });
  const outputs = [
    output(cells[0], { name: 'sales', resultId: 'file1' }),
    output(cells[1], { name: 'a', resultId: 'a1' }),
  ];
  const both = { a: 'edited', b: 'input' };

  test.each([
    ['not while nothing changes', {}, 'file1', {}],
    ['not for a trailing line end', { source: 'from sales\n' }, 'file1', {}],
    ['not for a limit that keeps the same rows', { rowLimit: 10 }, 'file1', {}],
    ['after an edit, and so are its readers', { source: 'from sales limit 1' }, 'file1', both],
    ['on another connector', { connectorId: 'warehouse' }, 'file1', both],
    ['under a limit that would cut it', { rowLimit: 9 }, 'file1', both],
    ['when its file is replaced', {}, 'file2', { a: 'input', b: 'input' }],
    ['when its input is renamed', { name: 'other' }, 'file1', { b: 'input' }],
  ])('%s', (_, change, resultId, expected) => {
    const stale = staleCells([{ ...cells[0], ...change }, cells[1]], outputs, [
      { sqlName: 'sales', resultId },
    ]);
    expect(Object.fromEntries(stale)).toEqual(expected);
  });
});
