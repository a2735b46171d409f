import { expect, onTestFinished, test } from 'vitest';
import { HOUR, MINUTE } from '../../src/server/platform/index.ts';
import { AT_GATE, databaseOf, notebookOf } from '../notebooks/rig.ts';
import { aether } from '../support/cli.ts';
import { firstAdmin, via } from '../support/people.ts';
import { createDatabase, runSql } from '../support/postgres.ts';
import { spawnServer, startPair, startTestServer } from '../support/servers.ts';
import { describeOnEachStore, describeWith } from '../support/suites.ts';
import { handleOn, PATIENT, SELDOM, scheduleOf } from './rig.ts';

describeWith(['postgres', 'redis'], 'schedules on two servers', () => {
  test('each time fires once, and a firing is stopped from either', async () => {
    const { first, second, stop } = await startPair(startTestServer);
    onTestFinished(stop);
    const admin = await firstAdmin(first.setupLink ? first : second).catch(() => firstAdmin(second));
    const database = await databaseOf(admin);
    await database.ask('create table visits (n int)');
    const notebook = await notebookOf(
      admin,
      database.cell('insert into visits values (1)'),
      database.cell(AT_GATE),
    );
    const minute = (new Date().getUTCMinutes() + 30) % 60;
    const schedule = await scheduleOf(admin, { notebookId: notebook.id, cron: `${minute} * * * *` });
    const advance = (ms) => Promise.all([first.advance(ms), second.advance(ms)]);
    for (let count = 1; count <= 3; count++) {
      await advance(HOUR);
      await schedule.reaches(Array(count).fill('succeeded'));
      await advance(MINUTE);
    }
    expect(await database.ask('table visits')).toHaveLength(3);

    onTestFinished(await database.closeGate());
    const [here, there] = [first, second].map((server) => via(server, admin).api.schedules);
    const { id } = schedule;
    const starts = await Promise.allSettled([here.run({ id }), there.run({ id })]);
    expect(starts.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    await database.hasWaiting(1);
    await (starts[0].status === 'fulfilled' ? there : here).stop({ id });
    expect((await schedule.ended()).error.code).toBe('cancelled');
  });
});

describeOnEachStore(
  'a killed server',
  (store) => {
    test('fails the firing that it was cut off in, and never runs it again', async () => {
      const url = store === 'postgres' && (await createDatabase());
      const server = await spawnServer({ env: url ? { AETHER_DATABASE_URL: url } : {} });
      onTestFinished(() => server.stop());
      const admin = await firstAdmin(server);
      const database = await databaseOf(admin);
      await database.ask('create table visits (n int)');
      const open = await database.closeGate();
      const notebook = await notebookOf(
        admin,
        database.cell('insert into visits values (1)'),
        database.cell(AT_GATE),
      );
      const cli = async (...words) =>
        JSON.parse((await aether(['schedules', ...words, '--json'], { as: admin })).stdout);

      const { id } = await cli(
        'create',
        '--notebook',
        notebook.id,
        '--cron',
        '* * * * * *',
        '--timezone',
        'Europe/London',
      );
      await database.hasWaiting(1);
      await admin.api.schedules.update({ id, cron: SELDOM });
      await server.kill();
      await open();
      // As the leases would lapse in 15 seconds.
      if (url) await runSql(url, 'delete from leases');
      await server.start();

      const schedule = handleOn(admin, id);
      await expect.poll(async () => (await schedule.notices()).length, PATIENT).toBe(1);
      expect((await cli('history', 'Sales')).items).toMatchObject([
        { status: 'failed', error: { code: 'unavailable' }, steps: [{ label: 'Query 1' }] },
      ]);
      expect(await database.ask('table visits')).toHaveLength(1);
      expect(await cli('run', id, '--wait')).toMatchObject({ status: 'succeeded' });

      for (const name of ['a', 'b']) await admin.api.parameters.set({ id: notebook.id, name, value: '0' });
      await cli('update', id, '--param', 'a=1', '--no-inbox');
      expect(await cli('update', id, '--param', 'b=2')).toMatchObject({
        params: { a: '1', b: '2' },
        inbox: false,
      });
      expect((await cli('update', id, '--usual-values', '--emails', '')).params).toEqual({});
      const named = await aether(['resources', 'get', 'Sales', '--json'], { as: admin });
      expect(JSON.parse(named.stdout).id).toBe(notebook.id);
    });
  },
  ['postgres'],
);
