import { expect, test } from 'vitest';
import { NOTEBOOK_SCHEMA_VERSION, updateCell } from '../../src/common/notebooks/model.ts';
import { connect, use } from '../mcp/clients.ts';
import { databaseOf, notebookOf } from '../notebooks/rig.ts';
import { share } from '../support/people.ts';
import { joinRoom } from '../support/rooms.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { handleOn, PATIENT, SELDOM, scheduleOf, useWorld } from './rig.ts';

describeOnEachStore(
  'what a schedule runs',
  (store) => {
    const world = useWorld({ store });

    async function scheduledNotebook(...cells) {
      const { admin, member } = world;
      const notebook = await notebookOf(admin, ...cells);
      await share(admin, notebook.id, member, ['view', 'edit']);
      const write = (by, source) => by.api.cells.update({ id: notebook.id, cellId: notebook.ids[0], source });
      return { notebook, write, schedule: await scheduleOf(admin, { notebookId: notebook.id }) };
    }

    test("follows its owner's edits, and asks once about anyone else's", async () => {
      const { admin, member } = world;
      const { write, schedule, notebook } = await scheduledNotebook('select 1');
      await write(admin, 'select 2');
      await write(member, 'select 3');
      const [asked] = await schedule.notices();
      expect(asked).toMatchObject({ kind: 'schedule_behind', actor: { id: member.id } });
      await write(member, 'select 4');
      await write(admin, 'select 4 + 1');
      expect([await schedule.rows(), await schedule.notices(), await notebook.outputs()]).toEqual([
        [[2]],
        [asked],
        [],
      ]);

      const { changes, fingerprint } = await admin.api.schedules.review({ id: schedule.id });
      expect(changes[0].lines).toEqual([
        { change: 'removed', text: 'select 2' },
        { change: 'added', text: 'select 4 + 1' },
      ]);
      await write(member, 'select 6');
      await expect(admin.api.schedules.accept({ id: schedule.id, fingerprint })).rejects.toMatchObject({
        code: 'conflict',
      });
      expect((await schedule.accept()).behind).toBe(false);
      expect([await schedule.rows(), await schedule.notices()]).toEqual([[[6]], []]);
      await write(admin, 'select 7');
      expect(await schedule.rows()).toEqual([[7]]);
    });

    test('asks about parameters and connectors, but not about prose, or an edit that was taken back', async () => {
      const { admin, member } = world;
      const { notebook, schedule } = await scheduledNotebook('select 1', {
        kind: 'markdown',
        source: 'Notes',
      });
      const { id, ids } = notebook;
      const isBehind = async () => (await schedule.get()).behind;
      await member.api.cells.update({ id, cellId: ids[1], source: 'Other notes' });
      await member.api.cells.update({ id, cellId: ids[0], hideSource: true });
      expect(await isBehind()).toBe(false);
      await member.api.parameters.set({ id, name: 'who', value: 'everyone' });
      expect(await isBehind()).toBe(true);
      expect((await admin.api.schedules.review({ id: schedule.id })).changes).toMatchObject([
        { label: 'Parameters', lines: [{ change: 'added', text: 'who (text) = "everyone"' }] },
      ]);
      await member.api.parameters.delete({ id, name: 'who' });
      expect([await isBehind(), await schedule.notices()]).toEqual([false, []]);

      const { connectorId } = await databaseOf(admin);
      await share(admin, connectorId, member, ['view']);
      await member.api.cells.update({ id, cellId: ids[0], connectorId });
      const { changes } = await admin.api.schedules.review({ id: schedule.id });
      expect(changes[0].notes).toEqual(['Connector changed', expect.stringMatching(/^Runs on /)]);
    });

    test('tells who has typed in a browser', async () => {
      const { notebook, schedule } = await scheduledNotebook('select 1');
      for (const [index, person] of [world.admin, world.member].entries()) {
        const { client, doc } = await joinRoom(person, notebook.id, NOTEBOOK_SCHEMA_VERSION);
        const source = `select ${index + 2}`;
        updateCell(doc, notebook.ids[0], { source });
        const stored = async () => (await person.api.notebooks.get({ id: notebook.id })).cells[0].source;
        await expect.poll(stored, PATIENT).toBe(source);
        client.close();
      }
      expect([await schedule.rows(), (await schedule.get()).behind]).toEqual([[[2]], true]);
    });

    test("an agent's edit is not its owner's own", async () => {
      const { notebook, schedule } = await scheduledNotebook('select 1');
      const client = await connect(world.admin);
      await use(client, 'update_cell', {
        notebook_id: notebook.id,
        cell_id: notebook.ids[0],
        source: 'select 2',
      });
      await client.close();
      expect(await schedule.rows()).toEqual([[1]]);
      expect(await schedule.notices()).toMatchObject([{ note: 'Test Editor (MCP) made the edit.' }]);
    });

    test('what an agent creates, changes, resumes or runs cannot write until its owner has accepted it', async () => {
      const { admin } = world;
      const database = await databaseOf(admin);
      await database.ask('create table visits (n int)');
      const notebook = await notebookOf(admin, database.cell('insert into visits values (1)'));
      const client = await connect(admin);
      const { id } = JSON.parse(await use(client, 'save_schedule', { target_id: notebook.id, cron: SELDOM }));
      const schedule = handleOn(admin, id);
      const control = (action) => use(client, 'control_schedule', { schedule_id: id, action });
      const refused = { status: 'failed', readOnly: true };

      expect(await schedule.notices()).toMatchObject([{ kind: 'schedule_proposed' }]);
      expect(await schedule.fire()).toMatchObject(refused);
      expect((await admin.api.schedules.review({ id })).changes).toMatchObject([{ change: 'added' }]);
      await schedule.accept();
      await control('run');
      expect(await schedule.ended()).toMatchObject(refused);
      expect(await database.ask('table visits')).toEqual([]);
      expect(await schedule.fire()).toMatchObject({
        status: 'succeeded',
        steps: [{ command: expect.stringContaining('INSERT') }],
      });

      await control('pause');
      expect((await schedule.get()).proposedBy).toBeNull();
      await control('resume');
      expect((await schedule.get()).proposedBy).toBe('Test Editor (MCP)');
      await schedule.accept();
      await use(client, 'save_schedule', { schedule_id: id, timezone: 'Asia/Tokyo' });
      expect(await schedule.fire()).toMatchObject(refused);
      expect(await database.ask('table visits')).toHaveLength(1);

      expect(JSON.parse(await use(client, 'read_schedules', { schedule_id: id })).firings).toHaveLength(4);
      await control('delete');
      expect(await use(client, 'read_schedules')).not.toContain(id);
      await client.close();
    });
  },
  ['postgres'],
);
