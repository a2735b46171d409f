import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { addMember, firstAdmin, type Person, share, via } from '../support/people.ts';
import { type InProcessServer, spawnServer, startPair, startTestServer } from '../support/servers.ts';
import { describeOnEachStore, describeWith } from '../support/suites.ts';
import { AT_GATE, databaseOf, notebookOf, rowsOf } from './rig.ts';

describeOnEachStore(
  'cells on a connector',
  (store) => {
    let server: InProcessServer;
    let admin: Person;
    let member: Person;
    let database: Awaited<ReturnType<typeof databaseOf>>;
    beforeAll(async () => {
      server = await startTestServer({ store });
      admin = await firstAdmin(server);
      member = await addMember(admin);
    });
    beforeEach(async () => {
      database = await databaseOf(admin);
    });
    afterAll(() => server.stop());

    /** Starts a run, and resolves once its first cell is held up in the database. */
    async function hold(notebook, input = {}, by = admin) {
      const open = await database.closeGate();
      onTestFinished(open);
      await notebook.run({ wait: false, ...input }, by);
      await database.hasWaiting(1);
      return open;
    }

    test('join a dropped file, with every digit', async () => {
      const notebook = await notebookOf(
        admin,
        database.cell('select 1 as id, 9007199254740993 as big', { name: 'remote' }),
        'select label, big from remote join labels using (id)',
      );
      await admin.api.tables.upload(
        { name: 'labels.csv', parentId: notebook.id },
        { body: 'id,label\n1,one\n' },
      );
      expect(await rowsOf(admin, (await notebook.run())[1])).toEqual([['one', '9007199254740993']]);
    });

    test('need `use` on it, and a refusal leaves the result', async () => {
      const notebook = await notebookOf(admin, database.cell('select 1', { name: 'remote' }), 'from remote');
      const before = await notebook.run();
      await share(admin, notebook.id, member, ['view', 'run']);
      await share(admin, database.connectorId, member, ['view']);
      await expect(notebook.run({}, member)).rejects.toMatchObject({
        code: 'forbidden',
        message: expect.stringMatching(/^Cell \S+ cannot run/),
      });
      expect(await notebook.outputs()).toEqual(before);
      expect(await notebook.run({ cellIds: [notebook.ids[1]] }, member)).toMatchObject([
        { state: 'succeeded' },
      ]);
    });

    test('stop at the first that fails', async () => {
      await database.ask('create table orders as select 1 as id');
      const notebook = await notebookOf(
        admin,
        database.cell('insert into archive select * from orders'),
        database.cell('delete from orders'),
        'select 1',
      );
      expect((await notebook.run()).map(({ state }) => state)).toEqual(['failed', 'skipped', 'succeeded']);
      expect(await database.ask('table orders')).toEqual([{ id: 1 }]);
    });

    test('go on when the request is closed', async () => {
      const notebook = await notebookOf(admin, database.cell(AT_GATE), 'select 1');
      const open = await database.closeGate();
      const tab = new AbortController();
      const request = admin.api.notebooks.run({ id: notebook.id }, { signal: tab.signal });
      await notebook.reaches(['running', 'queued']);
      tab.abort();
      await expect(request).rejects.toThrow();
      await open();
      await notebook.reaches(['succeeded', 'succeeded']);
    });

    test('run one by one wait for those before them, and one that is run twice writes once', async () => {
      const notebook = await notebookOf(
        admin,
        database.cell(`${AT_GATE}; create table log as select 1 as n`),
        database.cell('insert into log values (2) returning n', { name: 'added' }),
        'from added',
      );
      const open = await hold(notebook, { cellIds: [notebook.ids[0]] });
      for (const index of [1, 1, 2]) await notebook.run({ cellIds: [notebook.ids[index]], wait: false });
      await notebook.reaches(['running', 'queued', 'queued']);
      await open();
      await notebook.reaches(['succeeded', 'succeeded', 'succeeded']);
      expect(await database.ask('table log')).toEqual([{ n: 1 }, { n: 2 }]);
    });

    test('are stopped in the database by a cancel, and keep their earlier result', async () => {
      const notebook = await notebookOf(admin, database.cell(AT_GATE), 'select 1');
      const [before] = await notebook.run();
      await hold(notebook);
      await admin.api.notebooks.cancel({ id: notebook.id });
      await notebook.reaches(['cancelled', 'cancelled']);
      await database.hasWaiting(0);
      expect((await notebook.outputs())[0].result).toEqual(before.result);
    });

    test('are stopped by running new text, and by the trash', async () => {
      const notebook = await notebookOf(admin, database.cell(AT_GATE, { name: 'slow' }));
      await hold(notebook);
      await admin.api.cells.update({ id: notebook.id, cellId: 'slow', source: 'select 2' });
      expect(await rowsOf(admin, (await notebook.run())[0])).toEqual([[2]]);
      await database.hasWaiting(0);

      await admin.api.cells.update({ id: notebook.id, cellId: 'slow', source: AT_GATE });
      await notebook.run({ wait: false });
      await database.hasWaiting(1);
      await admin.api.resources.trash({ id: notebook.id });
      await database.hasWaiting(0);
    });

    test('show their first rows while the rest are on their way', async () => {
      const sql = `select g, case when g = 90000 then (${AT_GATE} || g) end from generate_series(1, 90000) g`;
      const notebook = await notebookOf(admin, database.cell(sql));
      const open = await hold(notebook);
      await expect.poll(async () => (await notebook.outputs())[0].preview?.rows[0]).toEqual([1, null]);
      await open();
      await notebook.reaches(['succeeded']);
      expect((await notebook.outputs())[0]).toMatchObject({ preview: null, result: { rowCount: 90_000 } });
    });

    test('that still wait are not run once the person has lost the right', async () => {
      const notebook = await notebookOf(admin, database.cell(AT_GATE), database.cell('create table late ()'));
      await share(admin, notebook.id, member, ['view', 'run']);
      await share(admin, database.connectorId, member, ['view', 'use']);
      const open = await hold(notebook, {}, member);
      await share(admin, notebook.id, member, ['view']);
      await open();
      await expect.poll(async () => (await notebook.outputs())[1].state, { timeout: 30_000 }).toBe('skipped');
      expect(await database.ask("select to_regclass('late') as found")).toEqual([{ found: null }]);
    });

    test('are left neither running nor queued by a server that stops', async () => {
      const notebook = await notebookOf(admin, database.cell(AT_GATE), 'select 1');
      await hold(notebook);
      await server.restart();
      await notebook.reaches(['cancelled', 'cancelled']);
    });
  },
  ['postgres'],
);

describeWith(['postgres'], 'a killed server', () => {
  test('says on its return that its cells did not finish, and can run them again', async () => {
    const server = await spawnServer();
    onTestFinished(server.stop);
    const admin = await firstAdmin(server);
    const database = await databaseOf(admin);
    const notebook = await notebookOf(admin, database.cell(AT_GATE), 'select 1');
    const open = await database.closeGate();
    await notebook.run({ wait: false });
    await database.hasWaiting(1);
    await server.kill();
    await open();
    await server.start();
    const interrupted = { state: 'cancelled', error: { message: expect.stringContaining('server stopped') } };
    expect(await notebook.outputs()).toMatchObject([interrupted, interrupted]);
    expect(await notebook.run()).toMatchObject([{ state: 'succeeded' }, { state: 'succeeded' }]);
  });
});

describeWith(['postgres', 'redis'], 'a second server', () => {
  test("cancels the first one's cells, and ends them if that one is killed", async () => {
    let count = 0;
    const pair = await startPair((options) =>
      count++ === 0 ? spawnServer(options) : startTestServer(options),
    );
    onTestFinished(pair.stop);
    const admin = await firstAdmin(pair.first.setupLink ? pair.first : pair.second).then((person) =>
      via(pair.first, person),
    );
    const elsewhere = via(pair.second, admin);
    const database = await databaseOf(admin);
    const notebook = await notebookOf(admin, database.cell(AT_GATE));
    onTestFinished(await database.closeGate());

    await notebook.run({ wait: false });
    await database.hasWaiting(1);
    await elsewhere.api.notebooks.cancel({ id: notebook.id });
    await notebook.reaches(['cancelled'], elsewhere);

    await notebook.run({ wait: false });
    await notebook.reaches(['running'], elsewhere);
    await pair.first.kill();
    await pair.second.advance(60_000);
    await notebook.reaches(['cancelled'], elsewhere);
  });
});
