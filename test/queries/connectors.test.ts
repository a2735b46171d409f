// The contract of a connector, run against every kind of database.
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { checkedSource, loadConnector } from '../../src/server/queries/identity.ts';
import { Pool } from '../../src/server/queries/pool.ts';
import { selectAllFrom } from '../../src/web/queries/starter-sql.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { type Asker, asker, text } from './asking.ts';
import { DATABASES } from './databases.ts';

const SOON = { timeout: 20_000 };
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

let server: InProcessServer;
let admin: Person;
let member: Person;

beforeAll(async () => {
  server = await startTestServer({
    resolve: async () => ['127.0.0.1'],
    env: { AETHER_OUTPUT_LIMITS_MAX_BYTES: '1000000' },
  });
  admin = await firstAdmin(server);
  member = await addMember(admin);
});
afterAll(() => server.stop());

for (const database of DATABASES) {
  describeWith([...database.needs], database.kind, () => {
    let started: { url: string; stop(): Promise<void> };
    let connectorId: string;
    let ask: Asker;
    const stalled = () => database.stalled(asker(member, { connectorId }), started);
    const create = async (more = {}) =>
      (await admin.api.connectors.create({ name: crypto.randomUUID(), url: started.url, ...more })).id;

    beforeAll(async () => {
      started = await database.start();
      connectorId = await create();
      await share(admin, connectorId, member, ['view', 'use']);
      ask = asker(admin, { connectorId });
      await ask.run(database.setUp);
    });
    afterAll(() => started.stop());

    if (database.kind !== 'opensearch')
      test('keeps every digit of a number parameter', async () => {
        for (const value of ['12345678901234567.89', '-123456789012345678901234']) {
          expect(await ask.rows('select {{n}}', { params: { n: { type: 'number', value } } })).toEqual([
            [value],
          ]);
        }
      });

    test('is tested, and lists tables that its starter SQL can read', async () => {
      expect(await admin.api.connectors.get({ id: connectorId })).toMatchObject({ kind: database.kind });
      expect((await admin.api.connectors.test({ id: connectorId })).version).toMatch(database.version);
      const { items } = await admin.api.connectors.schema({ id: connectorId });
      const columns = [
        { name: 'id', kind: 'integer' },
        { name: 'body', kind: 'text' },
      ];
      expect(items).toMatchObject([{ name: 'notes', kind: 'table', columns }]);
      expect(await ask.run(selectAllFrom(items[0], database.kind))).toMatchObject({
        result: { columns },
        rows: [],
      });
    });

    test.each([
      [{ password: 'wrong' }, /password|Authentication failed/],
      [{ tls: 'require' as const }, /does not support SSL/],
    ])('says why %j cannot connect', async (change, message) => {
      await expect(admin.api.connectors.test({ url: started.url, ...change })).rejects.toMatchObject({
        code: 'connection_failed',
        message: expect.stringMatching(message),
      });
    });

    test('passes the outbound guard when it is saved and on every use', async () => {
      const url = started.url.replace('127.0.0.1', 'db.test');
      const refused = { code: 'address_refused' };
      await expect(member.api.connectors.create({ name: 'Mine', url })).rejects.toMatchObject(refused);
      const id = await create({ url });
      await share(admin, id, member, ['view', 'use', 'edit']);
      // Only the guard's resolver knows this name, so the worker must be using the address that was checked.
      expect(await asker(member, { connectorId: id }).rows('select 1')).toEqual([[1]]);
      await expect(member.api.connectors.update({ id, user: 'other', password: 'x' })).rejects.toMatchObject(
        refused,
      );

      await server.platform.store.db
        .updateTable('connectors')
        .set({ set_by_platform_admin: 0 })
        .where('id', '=', id)
        .execute();
      await expect(asker(admin, { connectorId: id }).run('select 1')).rejects.toMatchObject(refused);
    });

    test('gives each type exactly, and hands it to later queries', async () => {
      const sql =
        database.typedSql ?? `select ${database.typed.map(([value], index) => `${value} as c${index}`)}`;
      const expected = [database.typed.map(([, value]) => value)];
      const { result, rows } = await ask.run(sql);
      expect(rows).toEqual(expected);
      expect(await asker(admin).rows('select * from r', { results: { r: result.id } })).toEqual(expected);
    });

    test('gives parameter text back unchanged', async () => {
      for (const who of ["O'Neil & Sons\\", '{{who}}', '\\\'; # `" /* $$ ? :a\n\t-- 😀\\n%\\_']) {
        expect(await ask.rows('select {{who}} -- {{old}};', { params: { who: text(who) } })).toEqual([[who]]);
      }
    });

    test('stores every row, and marks a result as cut only if the limit left some out', async () => {
      const { result } = await ask.run(database.series, { limit: 25_000 });
      expect(result).toMatchObject({ rowCount: 25_000, cut: null });
      const sum = await asker(admin).rows('select sum(n)::int from r t(n)', { results: { r: result.id } });
      expect(sum).toEqual([[312_512_500]]);
      const cut = await ask.run(`select 1; ${database.series} -- check`, { limit: 10 });
      expect([cut.rows.flat(), cut.result.cut]).toEqual([upTo(10), 'row_limit']);
    });

    test('cuts an endless result at the row limit and at the size cap', async () => {
      expect((await ask.run(database.endless, { limit: 300 })).result).toMatchObject({
        rowCount: 300,
        cut: 'row_limit',
      });
      const { result } = await ask.run(database.endless);
      expect(result.cut).toBe('size_limit');
      const last = await admin.api.results.rows({ id: result.id, offset: result.rowCount - 1 });
      expect(last.rows[0][0]).toBe(String(result.rowCount));
    });

    test('points at the spot of an error', async () => {
      const sql = "select '😀'; select missing from notes";
      await expect(ask.run(sql)).rejects.toMatchObject({
        code: 'query_failed',
        details: { position: sql.indexOf('missing') },
      });
    });

    test('gives an error, not a result, when a late row fails', async () => {
      const [sql, message] = database.failsLate;
      await expect(ask.run(sql)).rejects.toMatchObject({
        code: 'query_failed',
        message: expect.stringMatching(message),
      });
    });

    test('refuses to write when the query or the connector is read-only', async () => {
      const write = "insert into notes values (1, 'a')";
      await expect(ask.run(write, { readOnly: true })).rejects.toThrow(/read.?only/);
      const reader = asker(admin, { connectorId: await create({ readOnly: true }) });
      await expect(reader.run(write, { readOnly: false })).rejects.toThrow(/read.?only/);
      expect(await reader.rows('select * from notes')).toEqual([]);
    });

    test.each(['by id', 'by hanging up'])('a query cancelled %s stops on the database', async (how) => {
      const request = new AbortController();
      const queryId = `${database.kind} ${how}`;
      const outcome = ask
        .run(database.stallsLate, { queryId }, { signal: request.signal })
        .catch((error) => error);
      await expect.poll(stalled, SOON).toBe(1);
      await member.api.queries.cancel({ queryId });
      expect(await stalled()).toBe(1);

      if (how === 'by id') await admin.api.queries.cancel({ queryId });
      else request.abort();
      expect(await outcome).toMatchObject(how === 'by id' ? { code: 'cancelled' } : { name: 'AbortError' });
      await expect.poll(stalled, SOON).toBe(0);
      expect(await ask.rows('select 1')).toEqual([[1]]);
    });

    test('sends the first page while the query still runs', async () => {
      const pool = new Pool(server.platform);
      const caller = { userId: admin.id, orgId: admin.org.id };
      const source = await checkedSource(
        server.platform,
        await loadConnector(server.platform, server.platform.store.db, caller, connectorId),
      );
      const to = { path: server.platform.blobs.scratchPath(), maxBytes: 2 ** 30, wantsEarlyPage: true };
      const request = new AbortController();
      const onPage = vi.fn(() => request.abort());
      const running = pool.run(
        caller,
        'connector',
        { sql: database.stallsLate, source, to },
        { signal: request.signal, onPage },
      );
      await expect(running).rejects.toMatchObject({ code: 'cancelled' });
      await pool.stop();
      expect(onPage.mock.calls[0][0].rows.map(([first]) => first)).toEqual(upTo(200));
    });

    test('stops a query at the time limit, and audits the failure', async () => {
      const id = await create({ timeoutSeconds: 1 });
      await expect(asker(admin, { connectorId: id }).run(database.stallsLate)).rejects.toMatchObject({
        code: 'timed_out',
      });
      await expect.poll(stalled, SOON).toBe(0);
      const { items } = await admin.api.audit.list({ targetId: id, operation: 'queries.execute' });
      expect(items).toMatchObject([
        { outcome: 'failed', details: { sql: database.stallsLate, error: 'timed_out' } },
      ]);
    });
  });
}
