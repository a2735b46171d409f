import { afterAll, beforeAll, expect, test } from 'vitest';
import { AT_GATE, databaseOf, notebookOf, rowsOf } from '../notebooks/rig.ts';
import { createText, joinText, storedText } from '../rooms/typists.ts';
import { createWorkspace, ended, launchScript, openTerminal, printed } from '../runs/launching.ts';
import { addMember, type Person, share, via } from '../support/people.ts';
import { type Replicas, startReplicas } from '../support/replicas.ts';
import { describeWith } from '../support/suites.ts';

describeWith(['postgres', 'redis', 'git', 'bubblewrap'], 'two servers behind a balancer', () => {
  let replicas: Replicas;
  let here: Person;
  let there: Person;
  beforeAll(async () => {
    replicas = await startReplicas({ AETHER_DRAIN_DELAY: '1s', AETHER_DRAIN_TIMEOUT: '60s' });
    [here, there] = [via(replicas.first, replicas.admin), via(replicas.second, replicas.admin)];
  }, 120_000);
  afterAll(() => replicas?.stop());

  test('a run on one is typed into, shared, closed to a viewer and killed through the other', async () => {
    const member = via(replicas.second, await addMember(here));
    const workspace = await createWorkspace(there);
    const script = 'echo ready; read word; echo "heard $word"; sleep 600';
    const run = await launchScript(here, workspace.id, script, { mode: 'interactive' });
    await printed(there, run, 'ready');
    await share(here, run.id, member, ['view']);
    const [own, watching] = [await openTerminal(there, run), await openTerminal(member, run)];
    await own.shows('ready');
    own.type('hello\r');
    await watching.shows('heard hello');
    await share(here, run.id, member, null);
    expect(await watching.closed).toBe(4404);
    await there.api.runs.kill({ id: run.id });
    expect((await ended(here, run)).state).toBe('interrupted');
  });

  test("a notebook's temporary tables are the same through both, with Redis or without", async () => {
    const notebook = await notebookOf(
      here,
      'create or replace temporary table kept as select 1 as n',
      'insert into kept values (2)',
      'select count(*)::int from kept',
    );
    const runOne = async (index: number, by: Person) =>
      (await notebook.run({ cellIds: [notebook.ids[index]] }, by))[0];
    await runOne(0, here);
    await runOne(1, there);
    expect(await rowsOf(here, await runOne(2, there))).toEqual([[2]]);
    await runOne(0, there);
    expect(await rowsOf(there, await runOne(2, here))).toEqual([[1]]);
    await replicas.redis.stop();
    await runOne(1, there);
    expect(await rowsOf(there, await runOne(2, there))).toEqual([[2]]);
    await replicas.redis.start();
    for (const { url } of [here, there])
      await expect.poll(async () => (await (await fetch(`${url}/readyz`)).json()).bus).toBe(true);
  });

  test('on SIGTERM, one finishes its queries and cells, and its editors and runs move without an error', async () => {
    const { first, admin, balancer } = replicas;
    const workspace = await createWorkspace(admin);
    const run = await launchScript(here, workspace.id, 'echo a > a.txt; echo ready; sleep 600');
    await printed(there, run, 'ready');
    const id = await createText(admin);
    const editors = await Promise.all([1, 2, 3, 4].map(() => joinText(admin, id)));
    const database = await databaseOf(admin);
    const notebook = await notebookOf(here, database.cell(AT_GATE));
    const withTable = await notebookOf(here, 'create temporary table kept as select 1', 'select 7');
    await withTable.run();
    const openGate = await database.closeGate();
    await notebook.run({ wait: false });
    const query = here.api.queries.execute({ connectorId: database.connectorId, sql: AT_GATE });
    await database.hasWaiting(2);

    let exitCode: number | null | undefined;
    void first.terminate().then((code) => (exitCode = code));
    let rounds = 0;
    async function work() {
      await admin.api.folders.create({ name: `Folder ${++rounds}` });
      for (const editor of editors) editor.type('x');
    }
    const isListening = () => fetch(`${first.url}/healthz`).then(Boolean, () => false);
    while (await isListening()) await work();
    expect([balancer.targets[0].isReady, exitCode]).toEqual([false, undefined]);
    const [passed] = await withTable.run({ cellIds: [withTable.ids[1]] }, there);
    expect(await rowsOf(there, passed)).toEqual([[7]]);
    await openGate();
    while (exitCode === undefined) await work();

    expect([exitCode, (await query).result.rowCount]).toEqual([0, 1]);
    await notebook.reaches(['succeeded'], there);
    for (const { client } of editors) await client.whenSaved().finally(() => client.close());
    expect(await storedText(admin, id)).toBe('x'.repeat(4 * rounds));
    expect(await admin.api.runs.close({ id: run.id })).toMatchObject({
      state: 'completed',
      stats: { files: 1 },
    });
  }, 120_000);
});
