import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { resolveIdentity } from '../../src/server/queries/identity.ts';
import { Pool } from '../../src/server/queries/pool.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { createDatabase, runSql } from '../support/postgres.ts';
import { type InProcessServer, spawnServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { type Asker, asker } from './asking.ts';

const SOON = { timeout: 20_000 };

describeWith(['postgres'], 'a PostgreSQL connector', () => {
  const addresses = { 'db.test': '127.0.0.1' };
  let server: InProcessServer;
  let admin: Person;
  let member: Person;
  let url: string;
  let connectorId: string;
  let ask: Asker;

  async function sleepers() {
    const sql = "select from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()";
    return (await runSql(url, sql)).rowCount;
  }

  beforeAll(async () => {
    server = await startTestServer({ resolve: async (host) => [addresses[host]] });
    admin = await firstAdmin(server);
    member = await addMember(admin);
    url = await createDatabase();
    await runSql(url, 'create table notes (id int, body text); create view bodies as select body from notes');
    connectorId = (await admin.api.connectors.create({ name: 'Warehouse', url })).id;
    await share(admin, connectorId, member, ['view', 'use']);
    ask = asker(admin, { connectorId });
  });
  afterAll(() => server.stop());

  test('is tested, and lists its tables', async () => {
    expect(await member.api.connectors.test({ id: connectorId })).toMatchObject({ user: 'postgres' });
    const { items } = await member.api.connectors.schema({ id: connectorId });
    expect(items.map(({ name, kind }) => `${kind} ${name}`)).toEqual(['view bodies', 'table notes']);
    expect(items[1].columns[0]).toEqual({ name: 'id', type: 'integer', kind: 'integer' });
  });

  test.each([
    [{ password: 'wrong' }, /password authentication failed/],
    [{ password: '' }, /asks for a password/],
    [{ database: 'absent' }, /"absent" does not exist/],
    [{ tls: 'require' }, /does not support SSL/],
  ])('says why %j cannot connect', async (change, message) => {
    await expect(admin.api.connectors.test({ url, ...change })).rejects.toMatchObject({
      code: 'connection_failed',
      message: expect.stringMatching(message),
    });
  });

  test.each([
    'mysql://u:hunter2@h/d',
    'postgres://u:hunter2#1@h/d',
    'postgres://u:hunter2%@h/d',
    'postgres://u:hunter2@h/d?options=x',
  ])('refuses %s without repeating it', async (bad) => {
    const error = await admin.api.connectors.create({ name: 'Bad', url: bad }).catch((caught) => caught);
    expect(error.code).toBe('invalid_input');
    expect(JSON.stringify(error)).not.toContain('hunter2');
  });

  test('never shows its password, or sends it to a changed target', async () => {
    const shown = [await admin.api.connectors.list({}), await admin.api.audit.list({})];
    expect(JSON.stringify(shown)).not.toContain('test-password');
    expect(readFileSync(join(server.dataDir, 'aether.db-wal')).includes('test-password')).toBe(false);
    for (const change of [{ host: 'db.test' }, { user: 'other' }, { tls: 'disable' as const }]) {
      await expect(admin.api.connectors.update({ id: connectorId, ...change })).rejects.toThrow(
        /password: must be given again/,
      );
      await expect(admin.api.connectors.test({ id: connectorId, ...change })).rejects.toThrow(
        /password: must be given again/,
      );
    }
    expect(await admin.api.connectors.update({ id: connectorId, timeoutSeconds: 200 })).toMatchObject({
      hasPassword: true,
    });
  });

  test('passes the outbound guard when it is saved and on every use', async () => {
    const named = url.replace('127.0.0.1', 'db.test');
    await expect(member.api.connectors.create({ name: 'Mine', url: named })).rejects.toMatchObject({
      code: 'address_refused',
    });
    const { id } = await admin.api.connectors.create({ name: 'By name', url: named });
    await share(admin, id, member, ['view', 'use', 'edit']);
    // Only the guard's resolver knows this name, so the worker must be using the address that was checked.
    expect(await asker(member, { connectorId: id }).rows('select 1')).toEqual([[1]]);
    await expect(
      member.api.connectors.update({ id, database: 'postgres', password: 'x' }),
    ).rejects.toMatchObject({ code: 'address_refused' });

    await server.platform.store.db
      .updateTable('connectors')
      .set({ set_by_platform_admin: 0 })
      .where('id', '=', id)
      .execute();
    await expect(asker(admin, { connectorId: id }).run('select 1')).rejects.toMatchObject({
      code: 'address_refused',
    });
  });

  test('splits a script as the database does', async () => {
    const { result, rows } = await ask.run(
      `do $b$ begin perform $$;$$; end $b$; /* ; /* ; */ ; */ select 'a;b' as "x;y";`,
    );
    expect([result.columns[0].name, rows]).toEqual(['x;y', [['a;b']]]);
  });

  test.each([
    [
      'numeric',
      [
        '-Infinity',
        `-${'9'.repeat(45)}`,
        '-0.5',
        '0.333333333333333333333',
        '0.333333333333333333334',
        '10',
        'NaN',
      ],
    ],
    ['numeric', ['-2.5', '9', '10.125']],
    ['numeric(12,2)', ['2.00', '10.50', 'NaN']],
    ['date', ['0100-01-01 BC', '0044-03-15 BC', '0001-01-01', '2024-03-01']],
    ['timestamp', ['0044-03-15 12:00:00 BC', '0001-01-01 00:00:00', '12345-01-01 00:00:00']],
    ['interval', ['-1 days +02:00:00', '-00:00:01', '00:00:00.000001', '2 days', '1 mon -3 days', '1 year']],
  ])('keeps and sorts awkward values of %s', async (type, values) => {
    const list = values.toReversed().map((value) => `('${value}'::${type})`);
    const id = await ask.id(`select * from (values (null), ${list}) t(v)`);
    const view = async (input) => (await admin.api.results.rows({ id, ...input })).rows.flat();
    expect(await view({ sort: [{ column: 0 }] })).toEqual([...values, null]);
    expect(await view({ sort: [{ column: 0, descending: true }] })).toEqual([...values.toReversed(), null]);
    expect(await view({ filters: [{ column: 0, op: 'lte', value: values[1] }] })).toEqual([
      values[1],
      values[0],
    ]);
  });

  test('hands an unconstrained numeric to later queries as an exact number', async () => {
    const id = await ask.id('select 1 / 3.0 as third, array[1, null] as list');
    expect(await asker(admin).rows('select third + third, list from r', { results: { r: id } })).toEqual([
      ['0.66666666666666666666', '{1,NULL}'],
    ]);
  });

  test('is not misled by settings that change how values print', async () => {
    const settings = "set timezone = 'Asia/Tokyo'; set datestyle = 'German'; set extra_float_digits = -10";
    const rows = await ask.rows(
      `${settings}; select date '2024-03-01', timestamptz '2024-03-01 09:00', pi()`,
    );
    expect(rows).toEqual([['2024-03-01', '2024-03-01 00:00:00+00', Math.PI]]);
  });

  test('runs what COPY cannot wrap, and finishes a write whose rows pass the limit', async () => {
    expect(await ask.rows('show standard_conforming_strings')).toEqual([['on']]);
    const insert = "insert into notes select g, '' from generate_series(1, 300) g returning *";
    expect(await ask.run(insert, { limit: 1 })).toMatchObject({
      rows: [[1, '']],
      result: { cut: 'row_limit' },
    });
    expect((await ask.run('delete from notes')).result.command).toBe('DELETE 300');
    await expect(ask.run('copy notes from stdin')).rejects.toThrow(/COPY cannot run/);
  });

  test('carries no session state to the next query or person', async () => {
    await ask.run('set search_path = elsewhere; set role pg_monitor; select pg_advisory_lock(7)');
    const state =
      "select current_setting('search_path'), current_user::text, (select count(*)::int from pg_locks where locktype = 'advisory' and objid = 7)";
    for (const person of [admin, member]) {
      expect(await asker(person, { connectorId }).rows(state)).toEqual([['"$user", public', 'postgres', 0]]);
    }
  });

  test('says so when a transaction is left open', async () => {
    await expect(ask.run('begin; insert into notes values (1)')).rejects.toThrow(/rolled back/);
    expect(await ask.rows('select * from notes')).toEqual([]);
  });

  test.each([
    'insert into notes values (1)',
    'commit; insert into notes values (1)',
    'set transaction read write; insert into notes values (1)',
    'set default_transaction_read_only = off; insert into notes values (1)',
    'with w as (insert into notes values (1) returning id) select * from w',
    'do $$ begin commit; insert into notes values (1); end $$',
  ])('read-only refuses %s', async (sql) => {
    await expect(ask.run(sql, { readOnly: true })).rejects.toMatchObject({ code: 'query_failed' });
    expect(await ask.rows('select * from notes', { readOnly: true })).toEqual([]);
  });

  test('a read-only connector stays so whatever a query asks', async () => {
    const { id } = await admin.api.connectors.create({ name: 'Reader', url, readOnly: true });
    await expect(
      asker(admin, { connectorId: id }).run('delete from notes', { readOnly: false }),
    ).rejects.toThrow(/read-only/);
  });

  test.each(['by id', 'by hanging up'])('a query cancelled %s stops on the database', async (how) => {
    const request = new AbortController();
    const outcome = ask
      .run('select pg_sleep(60)', { queryId: how }, { signal: request.signal })
      .catch((error) => error);
    await expect.poll(sleepers, SOON).toBe(1);
    await member.api.queries.cancel({ queryId: how });
    expect(await sleepers()).toBe(1);

    if (how === 'by id') await admin.api.queries.cancel({ queryId: how });
    else request.abort();
    expect(await outcome).toMatchObject(how === 'by id' ? { code: 'cancelled' } : { name: 'AbortError' });
    await expect.poll(sleepers, SOON).toBe(0);
    expect(await ask.rows('select 1')).toEqual([[1]]);
  });

  test('sends the first page while the query still runs', async () => {
    const pool = new Pool(server.platform);
    const source = await resolveIdentity(server.platform, { orgId: admin.org.id }, connectorId);
    const to = { path: server.platform.blobs.scratchPath(), maxBytes: 2 ** 30, wantsEarlyPage: true };
    const sql = 'select g, pg_sleep(case when g = 9000 then 60 else 0 end) from generate_series(1, 9000) g';
    const request = new AbortController();
    const onPage = vi.fn(() => request.abort());
    const running = pool.run(
      { userId: admin.id, orgId: admin.org.id },
      'postgres',
      { sql, source, to },
      { signal: request.signal, onPage },
    );
    await expect(running).rejects.toMatchObject({ code: 'cancelled' });
    await pool.stop();
    expect(onPage.mock.calls[0][0].rows.map(([g]) => g)).toEqual(
      Array.from({ length: 200 }, (_, index) => index + 1),
    );
  });

  test('stops a query at the time limit, and audits the failure', async () => {
    const { id } = await admin.api.connectors.create({ name: 'Hasty', url, timeoutSeconds: 1 });
    await expect(asker(admin, { connectorId: id }).run('select pg_sleep(60)')).rejects.toMatchObject({
      code: 'timed_out',
    });
    await expect.poll(sleepers, SOON).toBe(0);
    const { items } = await admin.api.audit.list({ targetId: id, operation: 'queries.execute' });
    expect(items).toMatchObject([
      { outcome: 'failed', details: { sql: 'select pg_sleep(60)', error: 'timed_out' } },
    ]);
  });

  test('connects anew after the database drops an idle connection', async () => {
    const [[pid]] = await ask.rows('select pg_backend_pid()');
    await runSql(url, `select pg_terminate_backend(${pid}, 5000)`);
    expect(await ask.rows('select 1')).toEqual([[1]]);
  });

  test('stops its query when the server is killed', async () => {
    const doomed = await spawnServer();
    const owner = await firstAdmin(doomed);
    const { id } = await owner.api.connectors.create({ name: 'Warehouse', url });
    const outcome = asker(owner, { connectorId: id })
      .run('select pg_sleep(60)')
      .catch((error) => error);
    await expect.poll(sleepers, SOON).toBe(1);
    await doomed.kill();
    await expect.poll(sleepers, SOON).toBe(0);
    expect(await outcome).toMatchObject({ code: 'unavailable' });
    await doomed.stop();
  });
});
