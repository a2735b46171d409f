// ClickHouse's HTTP interface, as documented, in front of its real engine. The engine has no users: `tester` may
// do anything, `reader` has `readonly = 1`, as a profile would give, and any that they create are in `AccessControl`.
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { text } from 'node:stream/consumers';
import { CHDB_PACKAGE } from '../../scripts/chdb.js';
import { AccessControl } from './clickhouse-access.ts';
import { credentialsOf, listen } from './listening.ts';
import { scratchDir } from './processes.ts';

const NOT_SETTINGS = new Set(['database', 'default_format', 'query_id', 'session_id', 'session_timeout']);
const TAG = 'abcdefghijklmnop';

export async function startClickHouse() {
  const { Session, drainPending } = createRequire(import.meta.url)(CHDB_PACKAGE);
  const dir = scratchDir('clickhouse');
  const sessions = new Map([['first', new Session(dir)]]);
  sessions.get('first').query('create database shop');
  /** With `isOld`, a late error is bare text and `system.grants` marks no wildcard, as before version 25.11. */
  const behaviour = { isOld: false };
  const access = new AccessControl(sessions.get('first'), behaviour);

  function openSession(params: URLSearchParams, user: string) {
    const session = new Session(dir);
    const settings = [...params].filter(([name]) => !NOT_SETTINGS.has(name));
    try {
      if (user === 'reader') session.query('set readonly = 1');
      if (settings.length > 0)
        session.query(`set ${settings.map(([name, value]) => `${name} = '${value}'`)}`);
      return session;
    } catch (error) {
      session.close();
      throw error;
    }
  }

  async function answer(request, response) {
    const params = new URL(request.url, 'http://front').searchParams;
    const [user, password] = credentialsOf(request).split(':');
    const sent = await text(request);
    if (!access.admits(user, password))
      throw new Error(`Code: 516. DB::Exception: ${user}: Authentication failed. (AUTHENTICATION_FAILED)`);
    const sql = access.vet(user, sent, params.get('database') ?? 'default');
    const id = params.get('session_id');
    const session = sessions.get(id) ?? openSession(params, user);
    if (id) sessions.set(id, session);
    try {
      if (params.has('database')) session.query(`use ${params.get('database')}`);
      const format = params.get('default_format');
      response.setHeader('X-ClickHouse-Query-Id', params.get('query_id') ?? 'unnamed');
      response.setHeader('X-ClickHouse-Format', / format (\w+)$/i.exec(sql)?.[1] ?? format);
      for await (const bytes of sql ? run(session, sql, format, params.get('query_id')) : []) {
        if (response.destroyed) break;
        await new Promise((resolve) => response.write(bytes, resolve));
      }
      response.end();
    } finally {
      if (!id) session.close();
    }
  }

  const { port, stop } = await listen(
    createServer((request, response) => {
      if (!behaviour.isOld) response.setHeader('X-ClickHouse-Exception-Tag', TAG);
      answer(request, response).catch(({ message }) => {
        if (!response.headersSent) response.writeHead(500).end(`${message}\n`);
        else if (behaviour.isOld) response.end(`${message}\n`);
        else {
          const block = `\r\n__exception__\r\n${TAG}\r\n${message}\n${message.length + 1} ${TAG}\r\n__exception__\r\n`;
          response.write(block, () => response.destroy());
        }
      });
    }),
  );
  return {
    url: `clickhouse://tester:test-password@127.0.0.1:${port}/shop`,
    behaviour,
    async stop() {
      await stop();
      await drainPending();
      for (const session of sessions.values()) session.close();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

/** The engine takes no query id, so the id goes in a comment, by which KILL QUERY then finds it. */
async function* run(session, sql: string, format: string, queryId: string | null) {
  if (!/^select/i.test(sql) || !queryId) {
    const statement = sql.replace(/^(KILL QUERY WHERE) query_id = ('.*')$/, '$1 endsWith(query, $2)');
    yield (await session.queryAsync(statement, { format })).bytes();
    return;
  }
  let isFirst = true;
  for await (const chunk of session.queryStream(`${sql}\n-- ${queryId}`, { format })) {
    // The engine starts each chunk with the names and types again.
    const bytes = Buffer.from(chunk.raw());
    yield isFirst ? bytes : bytes.subarray(bytes.indexOf('\n', bytes.indexOf('\n') + 1) + 1);
    isFirst = false;
  }
}
