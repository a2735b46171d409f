import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { chownSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { findProgram } from '../../scripts/system-programs.js';
import { newId } from '../../src/common/ids.ts';
import { endProcess, freePort, scratchDir, waitForOutput } from './processes.ts';

const URL_VARIABLE = 'TEST_POSTGRES_URL';

/** Starts a PostgreSQL of its own on loopback. Its superuser has a password, so wrong ones can be tested. */
export async function startPostgres(tls?: { key: string; cert: string }) {
  const programs = dirname(realpathSync(findProgram('postgres') as string));
  const dir = scratchDir('postgres');
  const account = unprivilegedAccount();
  if (account) chownSync(dir, account.uid, account.gid);
  const options = { ...account, cwd: dir, env: { PATH: process.env.PATH, LC_ALL: 'C' } };
  const data = join(dir, 'data');
  execFileSync(
    join(programs, 'initdb'),
    [
      '-D',
      data,
      '-U',
      'postgres',
      '-E',
      'UTF8',
      '--no-sync',
      '--auth-local=trust',
      '--auth-host=scram-sha-256',
    ],
    options,
  );

  for (const [name, text] of Object.entries(tls ? { 'server.key': tls.key, 'server.crt': tls.cert } : {})) {
    writeFileSync(join(data, name), text, { mode: 0o600 });
    if (account) chownSync(join(data, name), account.uid, account.gid);
  }

  const port = await freePort();
  const settings = [
    'listen_addresses=127.0.0.1',
    'max_connections=200',
    'fsync=off',
    `ssl=${Boolean(tls)}`,
  ].flatMap((setting) => ['-c', setting]);
  let child: ChildProcess;
  async function start() {
    child = spawn(
      join(programs, 'postgres'),
      ['-D', data, '-p', String(port), '-k', dir, ...settings],
      options,
    );
    await waitForOutput(child, /ready to accept connections/);
  }
  /** As a crash does: with no checkpoint, so that the next start replays the log. */
  const kill = () => endProcess(child, 'SIGQUIT');
  await start();
  await runSql({ host: dir, port, user: 'postgres' }, "alter user postgres password 'test-password'");
  return {
    url: `postgres://postgres:test-password@127.0.0.1:${port}/postgres`,
    start,
    kill,
    async stop() {
      await kill();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

/** Databases refuse to run as root. */
export function unprivilegedAccount() {
  if (process.getuid?.() !== 0) return undefined;
  const idOf = (flag: string) => Number(execFileSync('id', [flag, 'nobody']));
  return { uid: idOf('-u'), gid: idOf('-g') };
}

/** The global set-up of Vitest and Playwright: one PostgreSQL for the whole run, if it is installed. */
export default async function sharePostgres() {
  if (process.env[URL_VARIABLE] || !findProgram('postgres')) return undefined;
  const postgres = await startPostgres();
  process.env[URL_VARIABLE] = postgres.url;
  return postgres.stop;
}

export async function runSql(target: string | pg.ClientConfig, text: string) {
  const client = new pg.Client(target);
  await client.connect();
  return client.query(text).finally(() => client.end());
}

/** The URL of a new, empty database in the run's PostgreSQL: for a store, or for a connector to read. */
export async function createDatabase() {
  const url = new URL(process.env[URL_VARIABLE] as string);
  const name = `test_${newId()}`;
  await runSql(url.href, `create database ${name}`);
  url.pathname = name;
  return url.href;
}
