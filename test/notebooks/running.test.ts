import { afterAll, beforeAll, expect, test } from 'vitest';
import { aether } from '../support/cli.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { notebookOf, rowsOf } from './rig.ts';

const HOUR = 3_600_000;

describeOnEachStore('running cells', (store) => {
  let server: InProcessServer;
  let admin: Person;
  let member: Person;
  beforeAll(async () => {
    server = await startTestServer({ store });
    admin = await firstAdmin(server);
    member = await addMember(admin);
  });
  afterAll(() => server.stop());

  const drop = (parentId, body) => admin.api.tables.upload({ name: 'Sales.csv', parentId }, { body });

  test('a cell reads dropped files and named cells, wherever they stand, and viewers see the result', async () => {
    const notebook = await notebookOf(
      admin,
      'select max(total)::int from Totals',
      { kind: 'markdown', source: 'Not SQL' },
      { name: 'totals', source: 'select region, sum(amount) as total from sales group by 1' },
    );
    await drop(notebook.id, 'region,amount\nnorth,2\nsouth,4\nnorth,3\n');
    await notebook.run();
    await share(admin, notebook.id, member, ['view']);
    const outputs = await notebook.outputs(member);
    expect(outputs).toMatchObject([
      { state: 'succeeded', stale: false, runBy: { id: admin.id } },
      { stale: false },
    ]);
    expect(await rowsOf(member, outputs[0])).toEqual([[5]]);

    await share(admin, notebook.id, member, null);
    await expect(rowsOf(member, outputs[0])).rejects.toMatchObject({ code: 'not_found' });
  });

  test("a cell cannot read another notebook's files", async () => {
    await drop((await notebookOf(admin)).id, 'n\n1\n');
    const [output] = await (await notebookOf(admin, 'from sales')).run();
    expect(output).toMatchObject({ state: 'failed', error: { message: expect.stringContaining('sales') } });
  });

  test('results go stale when their SQL, their file or an input changes', async () => {
    const notebook = await notebookOf(
      admin,
      { name: 'sales', source: 'from sales' },
      'from sales',
      'select 1',
    );
    const table = await drop(notebook.id, 'n\n1\n');
    const stale = async () => (await notebook.outputs()).map((output) => output.stale);
    await notebook.run();
    expect(await stale()).toEqual([false, false, false]);
    await admin.api.tables.replace({ id: table.id }, { body: 'n\n2\n' });
    expect(await stale()).toEqual([true, true, false]);
    await notebook.run({ cellIds: ['sales'] });
    await admin.api.cells.update({ id: notebook.id, cellId: notebook.ids[2], source: 'select 2' });
    expect(await stale()).toEqual([false, true, true]);
  });

  test('the row limit is 100,000, and what reads a cut result is marked too', async () => {
    const notebook = await notebookOf(
      admin,
      { name: 'many', source: 'from range(100001)' },
      'select count(*) from many',
    );
    const [many, count] = await notebook.run({ cellIds: [notebook.ids[1]] });
    expect(many.result).toMatchObject({ rowCount: 100_000, cut: 'row_limit' });
    expect(count.result.cut).toBe('input');
  });

  test('a failure takes the old result away, skips its readers, and leaves the rest to run', async () => {
    const notebook = await notebookOf(admin, { name: 'a', source: 'select 1' }, 'from a', 'select 2');
    await notebook.run();
    await admin.api.cells.update({ id: notebook.id, cellId: 'a', source: 'select 1,\n  nothing' });
    expect(await notebook.run()).toMatchObject([
      { state: 'failed', result: null, error: { code: 'query_failed', details: { position: 12 } } },
      { state: 'skipped', stale: true, error: { message: 'Not run, because a gave no result.' } },
      { state: 'succeeded' },
    ]);
  });

  test('a cycle is named', async () => {
    const notebook = await notebookOf(
      admin,
      { name: 'a', source: 'from b' },
      { name: 'b', source: 'from a' },
    );
    expect((await notebook.run()).map(({ error }) => error.message)).toEqual([
      expect.stringContaining('a → b → a'),
      expect.stringContaining('b → a → b'),
    ]);
  });

  test('what an editor saw is run, whatever was typed since; without edit, a difference is refused', async () => {
    const notebook = await notebookOf(admin, 'select 2 -- typed since');
    const seen = [{ id: notebook.ids[0], source: 'select 1', connectorId: null, rowLimit: 100_000 }];
    const [output] = await notebook.run({ seen });
    expect(await rowsOf(admin, output)).toEqual([[1]]);
    expect(output.stale).toBe(true);

    await share(admin, notebook.id, member, ['view', 'run']);
    await expect(notebook.run({ seen }, member)).rejects.toMatchObject({ code: 'conflict' });
    expect(await rowsOf(member, (await notebook.run({}, member))[0])).toEqual([[2]]);
  });

  test('only current results are kept', async () => {
    const notebook = await notebookOf(admin, 'select 1', 'select 2');
    const [superseded, deleted] = await notebook.run();
    await admin.api.cells.delete({ id: notebook.id, cellId: deleted.cellId });
    await server.advance(HOUR);
    const [current] = await notebook.run();
    await server.advance(48 * HOUR);
    expect(await rowsOf(admin, current)).toEqual([[1]]);
    for (const gone of [superseded, deleted])
      await expect(rowsOf(admin, gone)).rejects.toMatchObject({ code: 'not_found' });
  });

  test('a run that waits for rows brings them, if they come in time, and otherwise leaves the cell running', async () => {
    const notebook = await notebookOf(admin, 'from range(150)');
    const rows = async () => (await notebook.run({ wait: 'rows' }))[0].rows;
    await expect.poll(rows, { timeout: 30_000 }).toEqual(Array.from({ length: 100 }, (_, n) => [String(n)]));
    expect((await notebook.outputs())[0].rows).toBeUndefined();

    const slow = await notebookOf(admin, 'select count(*) from range(1e14::bigint)');
    expect(await slow.run({ wait: 'rows' })).toMatchObject([{ result: null }]);
    await admin.api.notebooks.cancel({ id: slow.id });
    await slow.reaches(['cancelled']);
  });

  test('`aether notebooks run` exits 1 if a cell fails, and says which', async () => {
    const { id } = await notebookOf(admin, { name: 'fine', source: 'select 1' }, 'select nothing');
    const failed = await aether(['notebooks', 'run', id], { as: admin });
    expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining('1 of 2 cells') });
    expect(failed.stdout).toMatch(/1 +fine +succeeded +1 row\n2 +failed .*nothing/);
    expect((await aether(['notebooks', 'run', id, 'fine'], { as: admin })).code).toBe(0);
  });

  test('the CLI imports and exports', async () => {
    const stdin = 'Text\n```sql\nselect 1\n```\n';
    expect((await aether(['notebooks', 'import', '-', '--name', 'Piped'], { as: admin, stdin })).code).toBe(
      0,
    );
    const { stdout } = await aether(['notebooks', 'export', 'Piped', '--format', 'ipynb'], { as: admin });
    expect(JSON.parse(stdout).cells.map((cell) => cell.source.join(''))).toEqual(['Text', '%%sql\nselect 1']);
  });
});
