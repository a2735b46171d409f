import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { selectAllFrom } from '../../src/web/queries/starter-sql.ts';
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

  test('says which tables its search path finds', async () => {
    const other = await createDatabase();
    await runSql(
      other,
      `create schema a; create schema b;
      create table a.t (n int); create table b.t (n int); create table b.u (n int); create table public.v (n int);
      alter database "${new URL(other).pathname.slice(1)}" set search_path = a, b`,
    );
    const { id } = await admin.api.connectors.create({ name: 'Paths', url: other });
    const { items } = await admin.api.connectors.schema({ id });
    expect(items.map((table) => selectAllFrom(table, 'postgres').split(' ').at(-1))).toEqual([
      't',
      'b.t',
      'u',
      'public.v',
    ]);
  });

  test('gives money as an exact number', async () => {
    const amounts = ['-92233720368547758.08', '-0.05', '9.00', '1234.50'];
    const values = `values ${amounts.map((amount) => `('${amount}'::money)`).join(', ')}, (null)`;
    const id = await ask.id(`select * from (${values}) t(m) order by m desc`);
    const sorted = await admin.api.results.rows({ id, sort: [{ column: 'm' }] });
    expect(sorted.rows.flat()).toEqual([...amounts, null]);
    expect((await ask.run(values, { limit: 2 })).result).toMatchObject({ rowCount: 2, cut: 'row_limit' });
    const script = 'create temp table t (m money); insert into t values (-1234.5) returning m, m::text';
    expect(await ask.rows(script)).toEqual([['-1234.50', '-$1,234.50']]);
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
    'oracle://u:hunter2@h/d',
    'mysql://u:hunter2@h/d?ssl-mode=constructor',
    'opensearch://u:hunter2@h/d',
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
