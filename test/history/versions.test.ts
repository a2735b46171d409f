import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  addCell,
  cellsOf,
  deleteCell,
  NOTEBOOK_SCHEMA_VERSION,
  sourceOf,
} from '../../src/common/notebooks/model.ts';
import { MINUTE } from '../../src/server/platform/index.ts';
import { notebookOf } from '../notebooks/rig.ts';
import { addMember, firstAdmin, share } from '../support/people.ts';
import { joinRoom } from '../support/rooms.ts';
import { startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';

describeOnEachStore('versions', (store) => {
  let server: Awaited<ReturnType<typeof startTestServer>>;
  let owner: Awaited<ReturnType<typeof firstAdmin>>;
  beforeAll(async () => {
    server = await startTestServer({ store });
    owner = await firstAdmin(server);
  });
  afterAll(() => server.stop());

  const versionsOf = async (id) => (await owner.api.versions.list({ id })).items;
  const sourcesOf = async (id) => (await owner.api.notebooks.get({ id })).cells.map((cell) => cell.source);

  test('there is one for each sitting, with all who edited in it, across a restart', async () => {
    const member = await addMember(owner);
    const { id, ids } = await notebookOf(owner, 'select 1');
    await share(owner, id, member, ['view', 'edit']);
    await owner.api.cells.update({ id, cellId: ids[0], source: 'select 2' });
    await server.restart();
    await member.api.cells.update({ id, cellId: ids[0], source: 'select 3' });
    await server.advance(11 * MINUTE);
    await member.api.cells.update({ id, cellId: ids[0], source: 'select 4' });

    const versions = await versionsOf(id);
    expect(versions.map(({ kind, authors }) => [kind, ...authors.map(({ name }) => name)])).toEqual([
      ['edited', 'Second Member'],
      ['edited', 'First Admin', 'Second Member'],
      ['created', 'First Admin'],
    ]);
    expect((await owner.api.versions.diff({ id, version: versions[1].id })).cells[0].lines).toEqual([
      { change: 'removed', text: 'select 1' },
      { change: 'added', text: 'select 3' },
    ]);
  });

  test('a cell that was typed and deleted in one sitting comes back in its place, and later work stays', async () => {
    const { id, ids } = await notebookOf(owner, 'first', 'last', 'spare');
    const { client, doc } = await joinRoom(owner, id, NOTEBOOK_SCHEMA_VERSION);
    const cell = addCell(doc, { source: 'x', name: 'totals' }, 1);
    for (const edit of [
      () => sourceOf(cellsOf(doc).get(cell)).insert(1, 'y'),
      () => deleteCell(doc, ids[2]),
      () => deleteCell(doc, cell),
      () => addCell(doc, { source: 'later', name: 'totals' }),
    ]) {
      edit();
      await client.whenSaved();
    }
    expect(await versionsOf(id), 'deletions in a row share a version').toHaveLength(3);
    const { fromId } = await owner.api.versions.diff({ id, version: 'current' });
    await owner.api.versions.restore({ id, version: fromId, cell });
    expect(await sourcesOf(id)).toEqual(['first', 'xy', 'last', 'later']);
    await expect.poll(() => cellsOf(doc).get(cell)?.get('name')).toBe('totals_2');
    client.close();
  });

  test('a long text that is typed over is kept', async () => {
    const { id, ids } = await notebookOf(owner, '');
    await owner.api.cells.update({ id, cellId: ids[0], source: 'a'.repeat(300) });
    await owner.api.cells.update({ id, cellId: ids[0], source: 'b' });
    await owner.api.versions.restore({ id, version: (await versionsOf(id))[1].id });
    expect(await sourcesOf(id)).toEqual(['a'.repeat(300)]);
  });

  test('a diff names each kind of change, and a restore undoes them all and can be undone', async () => {
    const { id, ids } = await notebookOf(owner, 'a\nb\nc', 'gone', 'still', 'moved');
    const content = async () => {
      const { cells, parameters } = await owner.api.notebooks.get({ id });
      return { cells, parameters };
    };
    const original = await content();
    await owner.api.cells.update({ id, cellId: ids[0], source: 'a\nB\nc', name: 'letters' });
    await owner.api.cells.delete({ id, cellId: ids[1] });
    await owner.api.cells.move({ id, cellId: ids[3], index: 0 });
    await owner.api.cells.add({ id, source: 'new' });
    await owner.api.parameters.set({ id, name: 'n', type: 'number', value: '1' });
    const edited = await content();

    const first = (await versionsOf(id)).at(-1).id;
    const diff = await owner.api.versions.diff({ id, version: first, since: true });
    expect(diff.parameters).toEqual(['n added']);
    expect(diff.cells.map(({ label, change, notes }) => [label, change, ...notes])).toEqual([
      ['Cell 1', 'changed', 'Moved'],
      ['letters', 'changed', 'Named letters'],
      ['Cell 2', 'removed'],
      ['Cell 4', 'added'],
    ]);
    expect(diff.cells[1].lines.map(({ change }) => change)).toEqual(['none', 'removed', 'added', 'none']);

    await owner.api.versions.restore({ id, version: first });
    expect(await content()).toEqual(original);
    const [current, replaced] = await versionsOf(id);
    expect(current.kind).toBe('restored');
    await owner.api.versions.restore({ id, version: replaced.id });
    expect(await content()).toEqual(edited);
  });

  test('a version is not reached through another notebook', async () => {
    const [{ id }, other] = [await notebookOf(owner, 'secret'), await notebookOf(owner, '')];
    await owner.api.cells.add({ id, source: 'more' });
    const version = (await versionsOf(id))[1].id;
    await expect(owner.api.versions.restore({ id: other.id, version })).rejects.toMatchObject({
      code: 'not_found',
    });
  });

  test('old ones are thinned, and the first and the latest stay', async () => {
    const { id, ids } = await notebookOf(owner, '0');
    for (let sitting = 1; sitting <= 210; sitting++) {
      await owner.api.cells.update({ id, cellId: ids[0], source: String(sitting).repeat(200).slice(0, 300) });
      if (sitting % 10 === 0) await server.advance(11 * MINUTE);
    }
    const versions = await versionsOf(id);
    expect(versions).toHaveLength(201);
    expect(versions.at(-1).kind).toBe('created');
    await owner.api.versions.restore({ id, version: versions[20].id });
    expect((await sourcesOf(id))[0]).toMatch(/^190190/);
  });
});
