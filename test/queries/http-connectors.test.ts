import { createServer } from 'node:http';
import { connect } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startClickHouse } from '../support/clickhouse.ts';
import { certificateFor, listen } from '../support/listening.ts';
import { startOpenSearch } from '../support/opensearch.ts';
import { firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { type Asker, asker } from './asking.ts';

let server: InProcessServer;
let admin: Person;
let standIn: Awaited<ReturnType<typeof startOpenSearch>>;

async function askerAt(url: string) {
  return asker(admin, {
    connectorId: (await admin.api.connectors.create({ name: crypto.randomUUID(), url })).id,
  });
}

async function portOf(listener) {
  const { port, stop } = await listen(listener);
  onTestFinished(stop);
  return port;
}

beforeAll(async () => {
  server = await startTestServer({ resolve: async () => ['127.0.0.1'] });
  admin = await firstAdmin(server);
  standIn = await startOpenSearch();
});
afterAll(() => Promise.all([server.stop(), standIn.stop()]));

describe.each(['clickhouse', 'opensearch'])('%s', (scheme) => {
  test('follows no redirect', async () => {
    const onRequest = vi.fn((_request, response) => response.end());
    const location = `http://127.0.0.1:${await portOf(createServer(onRequest))}/`;
    const port = await portOf(
      createServer((_request, response) => response.writeHead(307, { location }).end()),
    );
    await expect(admin.api.connectors.test({ url: `${scheme}://127.0.0.1:${port}` })).rejects.toThrow(
      /redirect/,
    );
    expect(onRequest).not.toHaveBeenCalled();
  });

  test.each([200, 404])(
    'does not pass on the page that another server gives with status %i',
    async (status) => {
      const port = await portOf(
        createServer((_request, response) => response.writeHead(status).end('a page\n')),
      );
      const error = await admin.api.connectors
        .test({ url: `${scheme}://127.0.0.1:${port}` })
        .catch((caught) => caught);
      expect(error).toMatchObject({
        code: 'connection_failed',
        message: expect.not.stringContaining('a page'),
      });
    },
  );
});

test.each([
  ['clickhouse://db.test', { kind: 'clickhouse', port: 8123, tls: 'prefer', database: '', user: '' }],
  ['clickhouse://db.test/events?secure=true', { port: 8443, tls: 'verify-full', database: 'events' }],
  ['opensearch://reader@db.test:443/?sslmode=require', { kind: 'opensearch', port: 443, tls: 'require' }],
  ['mariadb://reader@db.test', { kind: 'mysql', port: 3306, database: '' }],
])('reads %s', async (url, expected) => {
  expect(await admin.api.connectors.create({ name: url, url })).toMatchObject(expected);
});

describeWith(['openssl'], 'over HTTPS', () => {
  test('the authority and the name are checked when asked', async () => {
    const certificate = certificateFor('db.test');
    const port = await portOf(
      createTlsServer(certificate, (socket) => {
        const plain = connect(Number(new URL(standIn.url).port), '127.0.0.1');
        socket.on('error', () => plain.destroy());
        socket.pipe(plain.on('error', () => socket.destroy())).pipe(socket);
      }),
    );
    const attempt = (more) => admin.api.connectors.test({ url: standIn.url, host: 'db.test', port, ...more });
    const verifying = { tls: 'verify-full', caCertificate: certificate.cert };
    for (const settings of [{}, verifying]) expect(await attempt(settings)).toMatchObject({ user: 'tester' });
    await expect(attempt({ tls: 'verify-full' })).rejects.toThrow(/self.signed/);
    for (const host of ['other.test', '127.0.0.1'])
      await expect(attempt({ ...verifying, host })).rejects.toThrow(/altnames/);
  });
});

describe('OpenSearch', () => {
  test('closes a cursor that it leaves', async () => {
    const ask = await askerAt(standIn.url);
    expect((await ask.run('select n from series', { limit: 7000 })).result.rowCount).toBe(7000);
    expect(standIn.cursors.size).toBe(0);
  });

  test('marks an answer without pages that stops at the size limit', async () => {
    const ask = await askerAt(standIn.url);
    expect((await ask.run('select distinct n from series')).result).toMatchObject({
      rowCount: 10_000,
      cut: 'size_limit',
    });
    expect((await ask.run('select n from series limit 1000')).result).toMatchObject({
      rowCount: 1000,
      cut: null,
    });
  });
});

describeWith(['chdb'], 'ClickHouse', () => {
  let front: Awaited<ReturnType<typeof startClickHouse>>;
  let ask: Asker;
  beforeAll(async () => {
    front = await startClickHouse();
    ask = await askerAt(front.url);
  });
  afterAll(() => front.stop());

  test('runs a script in one session, which the next query does not share', async () => {
    const script = `create temporary table t (a String); # ;'
      insert into t values ('a;\\''); /* /* ; */ ; */ use system; select a as \`x;\\\`\`, currentDatabase(), $$;$$ from t`;
    const { result, rows } = await ask.run(script);
    expect([result.columns[0].name, rows]).toEqual(['x;`', [["a;'", 'system', ';']]]);
    expect(await ask.rows('select currentDatabase()')).toEqual([['shop']]);
    await expect(ask.run('select * from t')).rejects.toThrow(/UNKNOWN_TABLE/);
  });

  test('binds dates and timestamps exactly', async () => {
    const params = {
      day: { type: 'date', value: '1950-03-01' },
      at: { type: 'timestamp', value: '2024-03-10 09:00:00.000001+0900' },
    };
    expect(await ask.rows('select {{day}}, {{at}}', { params })).toEqual([
      ['1950-03-01', '2024-03-10 00:00:00.000001+00'],
    ]);
  });

  test('points at a syntax error', async () => {
    const sql = "select 1; select '😀' as a b";
    await expect(ask.run(sql)).rejects.toMatchObject({ details: { position: sql.length - 1 } });
  });

  test('tells a late error from a value that looks like one', async () => {
    const lookalike = 'Code: 1. DB::Exception: only text';
    expect(await ask.rows(`select '${lookalike}'`)).toEqual([[lookalike]]);
    front.behaviour.isOld = true;
    onTestFinished(() => void Object.assign(front.behaviour, { isOld: false }));
    await expect(ask.run('select toString(intDiv(1, 100000 - number)) from numbers(200000)')).rejects.toThrow(
      /^Division by zero/,
    );
  });

  test('works for a user who may change no setting', async () => {
    const reader = await askerAt(front.url.replace('tester', 'reader'));
    const { result, rows } = await reader.run("select toDateTime('2024-03-10 09:00:00', 'Asia/Tokyo')", {
      readOnly: true,
    });
    expect([result.columns[0].kind, rows]).toEqual(['timestamp', [['2024-03-10 09:00:00']]]);
  });

  test.each([
    ['select 1 format JSON', /FORMAT/],
    ['select number from numbers(2) group by 1 with totals', /ROLLUP/],
    ["select now() settings date_time_output_format = 'simple'", /date_time_output_format/],
  ])('refuses %s rather than misread it', async (sql, message) => {
    expect(JSON.stringify(await ask.run(sql).catch((error) => error))).toMatch(message);
  });
});
