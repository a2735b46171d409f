import { afterAll, beforeAll, expect, test } from 'vitest';
import { notebookOf, rowsOf } from '../notebooks/rig.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { asker } from './asking.ts';

describeOnEachStore('tables and limits', (store) => {
  let server: InProcessServer;
  let admin: Person;
  let member: Person;

  beforeAll(async () => {
    server = await startTestServer({ store, env: { AETHER_OUTPUT_LIMITS_MAX_BYTES: String(2 ** 31) } });
    admin = await firstAdmin(server);
    member = await addMember(admin);
  });
  afterAll(() => server.stop());

  test('a linked table is read only by those who may view it, and its new file makes cells stale', async () => {
    const input = { name: 'Zips.json', types: { zip: 'text' as const } };
    const { id } = await admin.api.tables.upload(input, { body: '[{"zip": 1}]' });
    const notebook = await notebookOf(admin, 'from zips_2');
    const notebookId = notebook.id;
    await admin.api.tables.upload({ name: 'zips.csv', parentId: notebookId }, { body: 'n\n1\n' });
    expect(await admin.api.tables.link({ id, notebookId })).toMatchObject({ sqlName: 'zips_2' });
    await admin.api.resources.rename({ id, name: 'Postcodes' });
    await notebook.run();

    await admin.api.tables.replace({ id }, { body: '[{"zip": 2}]' });
    expect(await notebook.outputs()).toMatchObject([{ stale: true }]);

    await share(admin, notebookId, member, ['view', 'run']);
    const namesFor = async ({ api }) =>
      (await api.tables.list({ parentId: notebookId })).items.map((table) => table.sqlName);
    expect(await namesFor(member)).toEqual(['zips']);
    await member.api.notebooks.run({ id: notebookId });
    expect(await notebook.outputs()).toMatchObject([
      { state: 'skipped', error: { code: 'forbidden' }, result: { rowCount: 1 } },
    ]);
    await share(admin, id, member, ['view']);
    await member.api.notebooks.run({ id: notebookId });
    const [output] = await notebook.outputs();
    expect([output.result.columns[0].kind, await rowsOf(member, output)]).toEqual(['text', [['2']]]);

    await admin.api.tables.unlink({ id, notebookId });
    expect(await namesFor(admin)).toEqual(['zips']);
  });

  test('a name that two tables have come to share reads neither', async () => {
    const notebook = await notebookOf(admin, 'from sales');
    const input = { name: 'sales.csv', parentId: notebook.id };
    const { id } = await admin.api.tables.upload(input, { body: 'n\n1\n' });
    await admin.api.resources.trash({ id });
    await admin.api.tables.upload(input, { body: 'n\n2\n' });
    await admin.api.resources.restore({ id });
    await notebook.run();
    expect((await notebook.outputs())[0].error.message).toContain('more than one table here is named sales');

    await admin.api.resources.rename({ id, name: 'old sales' });
    await notebook.run();
    expect(await rowsOf(admin, (await notebook.outputs())[0])).toEqual([['2']]);
  });

  test('a new file is not read in the encoding of the old one', async () => {
    const { tables } = admin.api;
    const text = 'größe\n1\n';
    const old = { body: Buffer.from(text, 'latin1') };
    const { id } = await tables.upload({ name: 'sizes.csv', encoding: 'windows-1252' }, old);
    const expected = { columns: [{ name: 'größe' }] };
    expect(await tables.replace({ id }, { body: text })).toMatchObject(expected);
    await expect(tables.replace({ id }, old)).rejects.toThrow('not UTF-8');
    expect(await tables.replace({ id, encoding: 'windows-1252' }, old)).toMatchObject(expected);
  });

  test.each(['parquet', 'xlsx', 'json'])('an export as %s is read back with its values', async (format) => {
    const sql = `select ${'9'.repeat(38)}::hugeint as wide, 1.25 as amount, date '2024-03-01' as day, '00417' as zip`;
    const { exported, rows } = asker(admin);
    const body = await (await exported(sql, { format })).blob();
    const { result } = await admin.api.results.upload({}, { body });
    expect(await rows('from t', { results: { t: result.id } })).toEqual(await rows(sql));
  });

  test("an org's size cap cuts its results, and stays under the ceiling", async () => {
    const cutOf = async () =>
      (await asker(member).run('select md5(range::text) from range(60000)')).result.cut;
    expect(await member.api.orgs.resultLimit({})).toEqual({ maxBytes: 2 ** 30, ceilingBytes: 2 ** 31 });
    await admin.api.orgs.setResultLimit({ mebibytes: 1 });
    expect(await cutOf()).toBe('size_limit');
    await admin.api.orgs.setResultLimit({ mebibytes: 2048 });
    expect(await cutOf()).toBeNull();
    await expect(admin.api.orgs.setResultLimit({ mebibytes: 2049 })).rejects.toThrow('at most 2 GiB');
  });
});
