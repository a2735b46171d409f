import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/server/platform/index.ts';
import { addMember, firstAdmin, type Person, share, via } from '../support/people.ts';
import { type InProcessServer, startPair, startTestServer } from '../support/servers.ts';
import { describeOnEachStore, describeWith } from '../support/suites.ts';
import { asker } from './asking.ts';

const SALES = 'day;amount\n03/04/2024;1,50\n';

describeOnEachStore('tables and results', (store) => {
  let server: InProcessServer;
  let admin: Person;

  beforeEach(async () => {
    server = await startTestServer({ store });
    admin = await firstAdmin(server);
  });
  afterEach(() => server.stop());

  const upload = (input = {}, body = SALES) =>
    admin.api.tables.upload({ name: 'Sales 2024.csv', ...input }, { body });
  const rowsOf = async (table) => (await admin.api.results.rows({ id: table.resultId })).rows;
  const blobs = () =>
    ['results', 'uploads']
      .map((name) => join(server.dataDir, 'blobs', name))
      .flatMap((path) => (existsSync(path) ? readdirSync(path) : []));

  test('a table keeps its file, and its settings when the file is replaced', async () => {
    const { id, ...table } = await upload();
    expect(table).toMatchObject({
      sqlName: 'sales_2024',
      rowCount: 1,
      detected: { separator: ';', decimal: ',' },
      notes: [{ setting: 'dateOrder' }],
    });
    expect(await rowsOf(await admin.api.tables.configure({ id, dateOrder: 'dmy' }))).toEqual([
      ['2024-04-03', '1.50'],
    ]);
    expect(await (await admin.api.tables.download({ id })).text()).toBe(SALES);

    const replaced = await admin.api.tables.replace({ id }, { body: 'day,amount\n05/06/2024,2\n' });
    expect(await rowsOf(replaced)).toEqual([['2024-06-05', '2']]);
    await expect(admin.api.tables.replace({ id }, { body: '' })).rejects.toMatchObject({
      code: 'unreadable_file',
    });
    expect(await admin.api.tables.get({ id })).toEqual(replaced);

    await server.advance(HOUR);
    expect(blobs()).toEqual([`${replaced.resultId}.parquet`, replaced.resultId]);
  });

  test('configuring keeps what it is not given, unless it resets', async () => {
    const { id } = await upload({ dateOrder: 'dmy', types: { amount: 'text' } });
    const configure = async (input) => (await admin.api.tables.configure({ id, ...input })).settings;
    expect(await configure({ header: true })).toEqual({
      header: true,
      dateOrder: 'dmy',
      types: { amount: 'text' },
    });
    expect((await configure({ types: { day: 'text' } })).types).toEqual({ amount: 'text', day: 'text' });
    expect(await configure({ reset: true, dateOrder: 'mdy' })).toEqual({ dateOrder: 'mdy' });
    await admin.api.resources.trash({ id });
    await admin.api.resources.purge({ id });
    await server.advance(HOUR);
  });

  test("a table follows its parent's sharing, in queries too, and goes when that is purged", async () => {
    const member = await addMember(admin);
    const { id: parentId } = await admin.api.folders.create({ name: 'Data' });
    const table = await upload({ parentId });
    expect((await upload({ parentId })).sqlName).toBe('sales_2024_2');
    const attempts = () => [
      asker(member).rows('select amount from t', { tables: { t: table.id } }),
      asker(member).rows('select amount from t', { results: { t: table.resultId } }),
    ];

    await share(admin, parentId, member, ['view']);
    expect((await member.api.tables.list({ parentId })).items).toHaveLength(2);
    expect(await Promise.all(attempts())).toEqual([[['1.50']], [['1.50']]]);
    await share(admin, parentId, member, null);
    const refusal = { reason: { code: 'not_found' } };
    expect(await Promise.allSettled(attempts())).toMatchObject([refusal, refusal]);

    await server.advance(DAY + HOUR);
    expect(await rowsOf(table)).toHaveLength(1);
    await admin.api.resources.trash({ id: parentId });
    await admin.api.resources.purge({ id: parentId });
    await server.advance(0);
    expect(blobs()).toEqual([]);
  });

  test("a query's result is its author's alone, says where it came from, and expires", async () => {
    const member = await addMember(admin);
    const params = { n: { type: 'number', value: '7' }, unused: { type: 'text', value: '' } };
    const id = await asker(member).id('select {{n}}', { params });
    const result = await member.api.results.get({ id });
    expect([result.sql, result.params]).toEqual(['select 7', { n: params.n }]);
    await expect(admin.api.results.rows({ id })).rejects.toMatchObject({ code: 'not_found' });

    await server.advance(DAY + HOUR);
    await expect(member.api.results.get({ id })).rejects.toMatchObject({ code: 'not_found' });
    expect(blobs()).toEqual([]);
  });
});

describeWith(['postgres', 'redis'], 'two servers', () => {
  test('a query on one is cancelled through the other', async () => {
    const pair = await startPair(startTestServer);
    const admin = await firstAdmin(pair.first.setupLink ? pair.first : pair.second);
    const endless = 'select sum(hash(range)) from range(1000000000000000)';
    const outcome = asker(via(pair.first, admin))
      .run(endless, { queryId: 'far' })
      .catch((error) => error);
    await expect
      .poll(() => readdirSync(dirname(pair.first.platform.blobs.scratchPath())), { timeout: 20_000 })
      .not.toEqual([]);
    await via(pair.second, admin).api.queries.cancel({ queryId: 'far' });
    expect(await outcome).toMatchObject({ code: 'cancelled' });
    await pair.stop();
  });
});
