import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  cellsOf,
  NOTEBOOK_SCHEMA_VERSION,
  readCells,
  sourceOf,
  updateCell,
} from '../../src/common/notebooks/model.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { joinRoom } from '../support/rooms.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { notebookOf } from './rig.ts';

describeOnEachStore('editing a notebook', (store) => {
  let server: InProcessServer;
  let admin: Person;
  let member: Person;
  beforeAll(async () => {
    server = await startTestServer({ store });
    admin = await firstAdmin(server);
    member = await addMember(admin);
  });
  afterAll(() => server.stop());

  const cellsIn = async (id) => (await admin.api.notebooks.get({ id })).cells;

  test('cells keep their settings through a restart', async () => {
    const chart = { type: 'bar', x: 'region', y: [{ fn: 'sum', column: 'total' }] };
    const cells = [
      { kind: 'markdown', source: '# Sales' },
      { source: 'select 1', name: 'totals', rowLimit: null, chart, view: 'chart' },
    ];
    const { id } = await notebookOf(admin, ...cells);
    await server.restart();
    await expect.poll(() => cellsIn(id)).toMatchObject(cells);
  });

  test('changes through the API reach someone in the room, and theirs reach the API', async () => {
    const { id, ids } = await notebookOf(admin, 'a', { source: 'b', name: 'second' }, 'c');
    await share(admin, id, member, ['view', 'edit']);
    const { client, doc } = await joinRoom(member, id, NOTEBOOK_SCHEMA_VERSION);
    await admin.api.cells.add({ id, source: 'new', index: 1 });
    await admin.api.cells.update({ id, cellId: 'SECOND', source: 'b2' });
    await admin.api.cells.move({ id, cellId: ids[2], index: 0 });
    await admin.api.cells.delete({ id, cellId: ids[0] });
    await expect.poll(() => readCells(doc).map((cell) => cell.source)).toEqual(['c', 'new', 'b2']);

    sourceOf(cellsOf(doc).get(ids[2])).insert(1, ' typed');
    await client.whenSaved();
    expect((await cellsIn(id))[0].source).toBe('c typed');
    client.close();
  });

  test('the room repairs a doubled name, and refuses a broken cell', async () => {
    const { id, ids } = await notebookOf(admin, { name: 'sales' }, 'b');
    const { client, doc } = await joinRoom(admin, id, NOTEBOOK_SCHEMA_VERSION);
    updateCell(doc, ids[1], { name: 'sales' });
    await client.whenSaved();
    expect(readCells(doc).map((cell) => cell.name)).toEqual(['sales', 'sales_2']);

    cellsOf(doc).get(ids[1]).set('rowLimit', -1);
    const { refusal } = await client.until((state) => state.refusal);
    expect(refusal.error.message).toMatch(/rowLimit/);
    expect((await cellsIn(id))[1].rowLimit).toBe(100_000);
    client.close();
  });

  test.each([
    ['a name in use', { name: 'Sales' }, 'conflict'],
    ['a name that needs quotes', { name: 'two words' }, 'invalid_input'],
    ['an unknown cell', { cellId: 'nothing' }, 'not_found'],
    ['an unknown connector', { connectorId: 'nothing' }, 'not_found'],
    ['a chart of nothing', { chart: { type: 'bar', y: [] } }, 'invalid_input'],
  ])('%s changes nothing', async (_, change, code) => {
    const { id, ids } = await notebookOf(admin, { name: 'sales' }, 'b');
    const before = await cellsIn(id);
    await expect(
      admin.api.cells.update({ id, cellId: ids[1], source: 'x', ...change }),
    ).rejects.toMatchObject({ code });
    expect(await cellsIn(id)).toEqual(before);
  });

  test.each(['ipynb', 'md'])('an export as %s imports as the same notebook', async (format) => {
    const { id } = await notebookOf(
      admin,
      { kind: 'markdown', source: '# Größe' },
      { source: 'select 1', name: 'one' },
    );
    const body = await (await admin.api.notebooks.export({ id, format })).text();
    const copy = await admin.api.notebooks.import({}, { body: `\ufeff${body.replaceAll('\n', '\r\n')}` });
    const contents = (cells) => cells.map(({ id: _id, ...content }) => content);
    expect(copy.name).toBe('Sales');
    expect(contents(await cellsIn(copy.id))).toEqual(contents(await cellsIn(id)));
  });

  test.each(['\n', '\r\n', '\r'])('a .sql file is one cell, and no table: %j', async (end) => {
    const source = "-- Größe\nselect '```';\n\nselect 2;";
    const body = `\ufeff${source}\n`.replaceAll('\n', end);
    expect(await admin.api.notebooks.import({ filename: 'Sizes.SQL' }, { body })).toMatchObject({
      name: 'Sizes',
      cells: [{ kind: 'sql', source }],
    });
    await expect(admin.api.tables.upload({ name: 'sizes.sql' }, { body })).rejects.toThrow(/SQL, not rows/);
  });

  test.each([
    [Buffer.from('# Größe', 'latin1'), /not UTF-8/],
    ['\n', /empty/],
    ['```sql\n1\n```\n'.repeat(1001), /1001 cells/],
  ])('a file that cannot be a notebook is refused: %#', async (body, message) => {
    await expect(admin.api.notebooks.import({ filename: 'a.md' }, { body })).rejects.toThrow(message);
  });
});
