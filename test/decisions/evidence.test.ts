import { afterAll, beforeAll, expect, test } from 'vitest';
import { DAY } from '../../src/server/platform/index.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';

const SALES =
  "select * from (values ('north', 10), ('south', 20), ('south', 20), (null, 5)) t(region, total)";

describeOnEachStore('evidence', (store) => {
  let server: InProcessServer;
  let admin: Person;
  let reader: Person;
  beforeAll(async () => {
    server = await startTestServer({ store });
    admin = await firstAdmin(server);
    reader = await addMember(admin);
  });
  afterAll(() => server.stop());

  async function pinned() {
    const notebook = await admin.api.notebooks.create({
      name: 'Sales',
      cells: [{ name: 'sales', source: SALES }],
    });
    await admin.api.notebooks.run({ id: notebook.id });
    const { id } = await admin.api.documents.create({ markdown: 'Why.\n' });
    await share(admin, id, reader, ['view']);
    const evidence = await admin.api.evidence.pin({ id, notebookId: notebook.id, cellId: 'sales' });
    const rerun = async (source) => {
      await admin.api.cells.update({ id: notebook.id, cellId: 'sales', source });
      await admin.api.notebooks.run({ id: notebook.id });
    };
    return { id, notebook, evidence, rerun, target: { id, evidenceId: evidence.id } };
  }

  test("a document's readers see a pinned result with its SQL, author and time, but nothing else of the notebook", async () => {
    const { id, notebook, evidence } = await pinned();
    expect((await reader.api.documents.get({ id })).markdown).toBe(
      `Why.\n\n<Evidence id="${evidence.id}" />\n`,
    );
    const [original] = (await admin.api.notebooks.outputs({ id: notebook.id })).items;
    const [seen] = (await reader.api.evidence.list({ id })).items;
    expect(seen).toMatchObject({
      title: 'sales',
      notebook: null,
      pin: { sql: SALES, runBy: { id: admin.id }, result: { createdAt: original.result.createdAt } },
    });
    expect((await reader.api.results.rows({ id: seen.pin.result.id })).rows[0]).toEqual(['north', 10]);
    await expect(reader.api.results.rows({ id: original.result.id })).rejects.toMatchObject({
      code: 'not_found',
    });
    await share(admin, id, reader, null);
    await expect(reader.api.results.rows({ id: seen.pin.result.id })).rejects.toMatchObject({
      code: 'not_found',
    });
  });

  test('a new run changes nothing until a refresh, which says what changed and keeps the earlier result', async () => {
    const { id, evidence, rerun, target } = await pinned();
    await expect(admin.api.evidence.refresh(target)).rejects.toThrow('the one that is pinned');
    const source =
      "select *, 1 as one from (values (5::bigint, null), (20, 'south'), (11, 'north')) t(total, region)";
    await rerun(source);
    expect((await admin.api.evidence.list({ id })).items).toEqual([evidence]);

    const { resultId, changes } = await admin.api.evidence.compare(target);
    expect(changes).toMatchObject({
      rowCountBefore: 4,
      rowCountAfter: 3,
      sqlBefore: SALES,
      sqlAfter: source,
      addedColumns: ['one'],
      added: { count: 1, rows: [['11', 'north']] },
      removed: {
        count: 2,
        rows: [
          [10, 'north'],
          [20, 'south'],
        ],
      },
    });
    await rerun(source);
    await expect(admin.api.evidence.refresh({ ...target, resultId })).rejects.toThrow(
      'run again since you looked',
    );
    const outcomes = await Promise.allSettled([1, 2].map(() => admin.api.evidence.refresh(target)));
    expect(outcomes.map((outcome) => outcome.reason?.code).sort()).toEqual(['conflict', undefined]);
    expect((await reader.api.evidence.pins(target)).items).toMatchObject([{ changes }, evidence.pin]);
  });

  test('a pinned result outlasts its notebook and every collection, and goes with its document', async () => {
    const { id, notebook, evidence } = await pinned();
    const purge = async (resource) => {
      await admin.api.resources.trash({ id: resource.id });
      await admin.api.resources.purge({ id: resource.id });
    };
    const stored = () => server.platform.store.db.selectFrom('results').select('id').execute();
    const [original] = (await admin.api.notebooks.outputs({ id: notebook.id })).items;
    await server.advance(2 * DAY);
    await purge(notebook);
    await expect.poll(stored).not.toContainEqual({ id: original.result.id });
    expect((await reader.api.results.rows({ id: evidence.pin.result.id })).total).toBe(4);
    await expect(admin.api.results.delete({ id: evidence.pin.result.id })).rejects.toMatchObject({
      code: 'conflict',
    });
    await purge({ id });
    await expect.poll(stored).not.toContainEqual({ id: evidence.pin.result.id });
  });
});
