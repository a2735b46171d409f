import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { Holders } from '../../src/worker/temporary.ts';
import { asker } from '../queries/asking.ts';
import { DATABASES } from '../queries/databases.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { notebookOf, rowsOf } from './rig.ts';

const DUCKDB = {
  kind: 'duckdb',
  needs: [],
  start: async () => ({ url: undefined, stop: async () => undefined }),
  stallsLate: 'select count(*) from range(10000000000000) t(n) where n % 7 = 9',
};
const MAKE = 'create temporary table picked (n int); insert into picked values (7)';
const READ = 'select n from picked';
const GONE = { state: 'failed', error: { message: expect.stringMatching(/temporary table picked is gone/) } };

let server: InProcessServer;
let admin: Person;
let member: Person;

beforeAll(async () => {
  server = await startTestServer();
  admin = await firstAdmin(server);
  member = await addMember(admin);
});
afterAll(() => server.stop());

const runCell = async (notebook, index: number, by = admin) =>
  (await notebook.run({ cellIds: [notebook.ids[index]] }, by))[0];

for (const database of [DUCKDB, ...DATABASES.filter(({ kind }) => kind !== 'opensearch')]) {
  describeWith([...database.needs], `temporary tables in ${database.kind}`, () => {
    let started: { url?: string; stop(): Promise<void> };
    let connectorId: string | undefined;
    const notebookWith = (...sources: string[]) =>
      notebookOf(admin, ...sources.map((source) => ({ source, connectorId })));

    beforeAll(async () => {
      started = await database.start();
      if (!started.url) return;
      connectorId = (await admin.api.connectors.create({ name: database.kind, url: started.url })).id;
      await share(admin, connectorId, member, ['view', 'use']);
    });
    afterAll(() => started.stop());

    test("last between one person's cells in one notebook, and nowhere else", async () => {
      const notebook = await notebookWith(MAKE, READ);
      expect(await rowsOf(admin, (await notebook.run())[1])).toEqual([[7]]);
      await share(admin, notebook.id, member, ['view', 'run']);
      expect((await runCell(notebook, 1, member)).state).toBe('failed');
      const other = await notebookWith(`create temporary table own (n int); ${READ}`);
      expect((await runCell(other, 0)).error.message).toMatch(/picked/);
      await expect(asker(admin, { connectorId }).run(READ)).rejects.toMatchObject({ code: 'query_failed' });
      expect(await rowsOf(admin, await runCell(notebook, 1))).toEqual([[7]]);
    });

    test('outlast a failed cell and a cancelled one', async () => {
      const notebook = await notebookWith(
        MAKE,
        'select missing from picked',
        `${READ}; ${database.stallsLate}`,
        READ,
      );
      await runCell(notebook, 0);
      expect((await runCell(notebook, 1)).state).toBe('failed');
      await notebook.run({ cellIds: [notebook.ids[2]], wait: false });
      await expect
        .poll(async () => (await notebook.outputs())[2]?.state, { timeout: 20_000 })
        .toBe('running');
      await admin.api.notebooks.cancel({ id: notebook.id });
      expect(await rowsOf(admin, await runCell(notebook, 3))).toEqual([[7]]);
    });

    if (database.kind !== 'clickhouse')
      test('are as they were after a transaction is left open', async () => {
        const notebook = await notebookWith(MAKE, 'begin; insert into picked values (8)', READ);
        await runCell(notebook, 0);
        expect((await runCell(notebook, 1)).error.message).toMatch(/rolled back/);
        expect(await rowsOf(admin, await runCell(notebook, 2))).toEqual([[7]]);
      });

    if (database !== DUCKDB)
      test('end when the connector changes, and can be made again', async () => {
        const notebook = await notebookWith(MAKE, READ);
        await notebook.run();
        await admin.api.connectors.update({ id: connectorId, timeoutSeconds: 200 });
        expect(await runCell(notebook, 1)).toMatchObject(GONE);
        expect(await rowsOf(admin, (await notebook.run())[1])).toEqual([[7]]);
      });
  });
}

test('in DuckDB they join later inputs, keep nothing else, and end with access to an input', async () => {
  const notebook = await notebookOf(
    admin,
    'create table plain as select 1; create or replace temp table picked as from secrets',
    'select n, label from picked, labels',
    'from picked, plain',
    `from picked, read_text('${import.meta.filename}')`,
  );
  const upload = (name: string, body: string) =>
    admin.api.tables.upload({ name, parentId: notebook.id }, { body });
  const secrets = await upload('secrets.csv', 'n\nseven\n');
  await upload('labels.csv', 'label\none\n');
  await share(admin, notebook.id, member, ['view', 'run']);
  const [, joined, plain, file] = await notebook.run({}, member);
  expect(await rowsOf(member, joined)).toEqual([['seven', 'one']]);
  expect(plain.error.message).toMatch(/plain does not exist/);
  expect(file.error.message).toMatch(/Cannot access file/);

  await share(admin, secrets.id, member, []);
  expect(await runCell(notebook, 1, member)).toMatchObject(GONE);
  expect((await runCell(notebook, 1, member)).error.message).toMatch(/picked does not exist/);
});

test('what is read from a table that was made of a cut result is marked as cut', async () => {
  const notebook = await notebookOf(
    admin,
    { name: 'few', source: 'from range(9) t(n)', rowLimit: 2 },
    'create temp table picked as from few',
    READ,
  );
  expect((await notebook.run())[2].result).toMatchObject({ rowCount: 2, cut: 'input' });
});

test('a holder is closed after 30 idle minutes', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const holders = new Holders();
  const holder = { isOpen: true, close: vi.fn() };
  const use = (names) =>
    holders.use(
      { key: 'k', version: '1', makes: [], reads: [], ...names },
      async () => holder,
      async () => 'ran',
    );
  await use({ makes: ['picked'] });
  for (const _ of [1, 2]) {
    vi.advanceTimersByTime(29 * 60_000);
    expect(await use({ reads: ['picked'] })).toBe('ran');
  }
  vi.advanceTimersByTime(30 * 60_000);
  expect(holder.close).toHaveBeenCalledOnce();
  await expect(use({ reads: ['picked'] })).rejects.toThrow(/picked is gone/);
});
