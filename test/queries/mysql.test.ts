import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { certificateFor, listen } from '../support/listening.ts';
import { startMariaDb } from '../support/mariadb.ts';
import { firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { type Asker, asker, text } from './asking.ts';

describeWith(['mariadb', 'openssl'], 'a MySQL connector', () => {
  let server: InProcessServer;
  let admin: Person;
  let mariadb: Awaited<ReturnType<typeof startMariaDb>>;
  let caCertificate: string;
  let ask: Asker;

  beforeAll(async () => {
    const certificate = certificateFor('localhost');
    caCertificate = certificate.cert;
    mariadb = await startMariaDb(certificate);
    server = await startTestServer({ resolve: async () => ['127.0.0.1'] });
    admin = await firstAdmin(server);
    const { id } = await admin.api.connectors.create({
      name: 'Shop',
      url: mariadb.url.replace('mysql:', 'mariadb:'),
    });
    ask = asker(admin, { connectorId: id });
    await ask.run(`create table notes (id int) engine = MyISAM; create database other; create role clerk;
      create function sneak() returns int begin insert into notes values (1); return 1; end`);
  });
  afterAll(() => Promise.all([server.stop(), mariadb.stop()]));

  test('uses TLS when offered, and checks the authority and the name when asked', async () => {
    expect((await ask.rows("show status like 'Ssl_version'"))[0][1]).toMatch(/^TLS/);
    const verify = (more) =>
      admin.api.connectors.test({ url: `${mariadb.url}?ssl-mode=VERIFY_IDENTITY`, ...more });
    expect(await verify({ host: 'localhost', caCertificate })).toMatchObject({ user: 'tester' });
    await expect(verify({ host: 'localhost' })).rejects.toThrow(/self.signed/);
    await expect(verify({ host: 'other.test', caCertificate })).rejects.toThrow(/altnames/);
    await expect(verify({ caCertificate })).rejects.toThrow(/altnames/);
  });

  test('keeps the digits of a FLOAT in a query that locks or sets', async () => {
    await ask.run('create table floats (x float); insert into floats values (1234567)');
    expect(await ask.rows('select x from floats for update')).toEqual([[1_234_567]]);
    expect((await ask.run('select x into @x from floats')).result.columns).toEqual([]);
  });

  test('splits a script as the database does', async () => {
    const script = `create procedure p() begin
        declare n int default 0;
        while n < 2 do if n = 0 then set n = case when n then 5 else 1 end; else set n = 2; end if; end while;
        case n when 2 then begin select 5--1 as \`a;\\\`, "b;\\"" # ;'
        ; end; end case;
      end; /* /* ; */ begin not atomic do 1; end; /*!40101 set @a = 1 */; call p()`;
    const { result, rows } = await ask.run(script);
    expect([result.columns[0].name, rows]).toEqual(['a;\\', [[6, 'b;"']]]);
  });

  test('keeps the values of columns that only a table can have', async () => {
    const script = `create temporary table t (a bit(64), b year, c enum('x'), d int(5) zerofill, e uuid, f timestamp(3));
      insert into t values (~0, 2024, 'x', 7, '6ccd780c-baba-1026-9564-5b8c656024db', '2024-03-10 02:30:00.5')`;
    const expected = [
      ['18446744073709551615', 2024, 'x', 7, '6ccd780c-baba-1026-9564-5b8c656024db', '2024-03-10 02:30:00.5'],
    ];
    expect(await ask.rows(`${script}; select * from t`)).toEqual(expected);
    expect(await ask.rows(`${script} returning *`)).toEqual(expected);
    expect((await ask.run(script)).result.command).toBe('INSERT 1');
  });

  test('binds values whatever the session has set', async () => {
    const params = { who: text("é\\'"), at: { type: 'timestamp', value: '2024-03-10T09:00:00.5+09' } };
    const settings = "set sql_mode = 'NO_BACKSLASH_ESCAPES', time_zone = '+01:00'; set names gbk";
    expect(await ask.rows(`${settings}; select {{who}}, {{at}}`, { params })).toEqual([
      ["é\\'", '2024-03-10 01:00:00.5'],
    ]);
  });

  test('points at a syntax error', async () => {
    const sql = `select 1;\nselect 'é',\n  2 from from '😀${'x'.repeat(200)}'`;
    await expect(ask.run(sql)).rejects.toMatchObject({ details: { position: sql.lastIndexOf('from') } });
  });

  test.each(['use other; set role clerk; set @v = 1', "select @v := 1, get_lock('a', 0)"])(
    'carries nothing over from %s',
    async (sql) => {
      await ask.run(sql, { limit: 1 });
      const state = "select database(), current_role(), @v, is_used_lock('a') from seq_1_to_3";
      await expect.poll(() => ask.rows(state)).toEqual(Array(3).fill(['shop', null, null, null]));
    },
  );

  test('says so when a transaction is left open', async () => {
    await expect(ask.run('begin; select 1')).rejects.toThrow(/rolled back/);
  });

  test.each([
    'drop table notes',
    'set session transaction read write; insert into notes values (1)',
    '/*! insert into notes values (1) */',
    'select sneak()',
    "select 1 into outfile 'FILE'",
    "select 1 /*! into dumpfile 'FILE' */",
  ])('read-only refuses %s', async (sql) => {
    const file = join(mariadb.dir, 'written');
    await expect(ask.run(sql.replace('FILE', file), { readOnly: true })).rejects.toThrow(/read.only/i);
    expect([await ask.rows('select * from notes'), existsSync(file)]).toEqual([[], false]);
  });

  test('gives no local file, to SQL or to a server that asks unprompted', async () => {
    await expect(
      ask.run(`load data local infile '${import.meta.filename}' into table notes`),
    ).rejects.toThrow(/local infile/i);

    const packet = (sequence: number, body: Buffer) =>
      Buffer.concat([Buffer.from([body.length, 0, 0, sequence]), body]);
    const greeting = Buffer.from(
      `\x0a8.0.0\0\x01\0\0\0abcdefgh\0\xff\xf7\x21\x02\0\x08\0\x15${'\0'.repeat(10)}ijklmnopqrst\0mysql_native_password\0`,
      'latin1',
    );
    const received: Buffer[] = [];
    const asking = await listen(
      createServer((socket) => {
        socket.on('error', () => socket.destroy()).write(packet(0, greeting));
        socket.on('data', (data) => {
          const isLogin = received.push(data) === 1;
          socket.write(
            isLogin
              ? packet(2, Buffer.from([0, 0, 0, 2, 0, 0, 0]))
              : packet(1, Buffer.from(`\xfb${import.meta.filename}`, 'latin1')),
          );
        });
      }),
    );
    const url = `mysql://tester@127.0.0.1:${asking.port}?sslmode=disable`;
    await expect(admin.api.connectors.test({ url })).rejects.toThrow(/requested the local file/);
    await asking.stop();
    expect(Buffer.concat(received).includes('vitest')).toBe(false);
  });
});
