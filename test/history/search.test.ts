import { afterAll, beforeAll, expect, test } from 'vitest';
import { notebookOf } from '../notebooks/rig.ts';
import { addMember, addOutsider, firstAdmin, share } from '../support/people.ts';
import { spawnServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';

describeOnEachStore('search', (store) => {
  let server: Awaited<ReturnType<typeof startTestServer>>;
  let owner: Awaited<ReturnType<typeof firstAdmin>>;
  beforeAll(async () => {
    server = await startTestServer({ store });
    owner = await firstAdmin(server);
  });
  afterAll(() => server.stop());

  async function find(text, by = owner) {
    await server.advance(5000);
    return (await by.api.resources.search({ text })).items;
  }

  test('finds names first, then the text of notebooks and documents, page by page', async () => {
    await owner.api.folders.create({ name: 'Churn studies' });
    await notebookOf(owner, `${'select 1 union '.repeat(400)}select CHURN_rate from t`);
    await owner.api.documents.create({ name: 'Plan', markdown: 'We cut **chu**rn in ÉTÉ.\n' });
    expect((await find('churn')).map(({ name, snippet }) => [name, snippet])).toEqual([
      ['Churn studies', null],
      ['Plan', 'We cut churn in ÉTÉ.'],
      ['Sales', expect.stringMatching(/^….{1,30}CHURN_rate from t$/)],
    ]);
    expect(await find('plan e\u0301te\u0301')).toMatchObject([{ name: 'Plan' }]);
    expect(await find('churn absent')).toEqual([]);
    expect(await find('churn_')).toMatchObject([{ name: 'Sales' }]);
    expect(await find('%')).toEqual([]);

    const { nextCursor: cursor } = await owner.api.resources.search({ text: 'churn', limit: 2 });
    expect((await owner.api.resources.search({ text: 'churn', cursor })).items).toMatchObject([
      { name: 'Sales' },
    ]);
  });

  test('follows edits, sharing and the trash', async () => {
    const [member, outsider] = [await addMember(owner), await addOutsider(owner)];
    const { id, ids } = await notebookOf(owner, 'select walrus');
    await owner.api.cells.update({ id, cellId: ids[0], source: 'select penguin' });
    await owner.api.cells.update({ id, cellId: ids[0], source: 'select narwhal' });
    expect([await find('walrus'), await find('penguin')]).toEqual([[], []]);
    expect([await find('narwhal', member), await find('narwhal', outsider)]).toEqual([[], []]);
    await share(owner, id, member, ['view']);
    expect(await find('narwhal', member)).toMatchObject([{ id }]);
    await owner.api.resources.trash({ id });
    expect(await find('narwhal')).toEqual([]);
  });
});

test('search finds an edit that was made just before the server was killed', async () => {
  const server = await spawnServer();
  try {
    const owner = await firstAdmin(server);
    const { id } = await notebookOf(owner, 'select walrus');
    const found = async (text) => (await owner.api.resources.search({ text })).items.length;
    await expect.poll(() => found('walrus'), { timeout: 30_000 }).toBe(1);
    await owner.api.cells.add({ id, source: 'select narwhal' });
    await server.kill();
    await server.start();
    await expect.poll(() => found('narwhal'), { timeout: 30_000 }).toBe(1);
  } finally {
    await server.stop();
  }
});
