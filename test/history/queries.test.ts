import { afterAll, beforeAll, expect, test } from 'vitest';
import { newId } from '../../src/common/ids.ts';
import { notebookOf } from '../notebooks/rig.ts';
import { addMember, firstAdmin, share } from '../support/people.ts';
import { createDatabase } from '../support/postgres.ts';
import { startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';

describeOnEachStore(
  'query history',
  (store) => {
    let server: Awaited<ReturnType<typeof startTestServer>>;
    let owner: Awaited<ReturnType<typeof firstAdmin>>;
    beforeAll(async () => {
      server = await startTestServer({ store });
      owner = await firstAdmin(server);
    });
    afterAll(() => server.stop());

    test('has what a person ran, failures too, for that person alone', async () => {
      const member = await addMember(owner);
      const { id: connectorId } = await owner.api.connectors.create({
        name: 'Shop',
        url: await createDatabase(),
      });
      const notebook = await notebookOf(owner, {
        source: 'select * from generate_series(1, 3)',
        connectorId,
      });
      await share(owner, notebook.id, member, ['view', 'run']);
      await share(owner, connectorId, member, ['view', 'use']);
      await notebook.run({}, member);
      await expect(member.api.queries.execute({ sql: 'select Größe' })).rejects.toThrow();

      expect((await member.api.history.list({})).items).toMatchObject([
        { sql: 'select Größe', state: 'failed', error: expect.stringContaining('Größe'), connector: null },
        { state: 'succeeded', rowCount: 3, connector: { name: 'Shop' } },
      ]);
      expect((await member.api.history.list({ search: 'GRÖ select' })).items).toHaveLength(1);
      await owner.api.auth.setAdminMode({ on: true });
      expect((await owner.api.history.list({})).items).toEqual([]);
      await owner.api.history.clear({});
      expect((await member.api.history.list({})).items).toHaveLength(2);
      await member.api.history.clear({});
      expect((await member.api.history.list({})).items).toEqual([]);
    });

    test('keeps the last thousand, and says when it has only the start of one', async () => {
      const { db } = server.platform.store;
      await owner.api.queries.execute({ sql: 'select 1' });
      const row = await db.selectFrom('query_history').selectAll().executeTakeFirstOrThrow();
      const older = Array.from({ length: 1000 }, (_, index) => ({ ...row, id: newId(index) }));
      await db.insertInto('query_history').values(older).execute();
      await owner.api.queries.execute({ sql: `select 2 -- ${'x'.repeat(50_000)}` });

      const ids = (await db.selectFrom('query_history').select('id').orderBy('id').execute()).map(
        ({ id }) => id,
      );
      expect([ids.length, ids[0]]).toEqual([1000, older[2].id]);
      expect((await owner.api.history.list({ limit: 2 })).items).toMatchObject([
        { isWhole: false },
        { isWhole: true },
      ]);
    });
  },
  ['postgres'],
);
