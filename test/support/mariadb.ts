import { execFileSync, spawn } from 'node:child_process';
import { chownSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findCommand, findProgram } from '../../scripts/system-programs.js';
import { unprivilegedAccount } from './postgres.ts';
import { endProcess, freePort, scratchDir, waitForOutput } from './processes.ts';

const FIRST_STATEMENTS = `create database shop;
create user tester@'127.0.0.1' identified by 'test-password';
grant all on *.* to tester@'127.0.0.1' with grant option;
`;

/** Starts a MariaDB of its own on loopback, with TLS if given a certificate. */
export async function startMariaDb(tls?: { key: string; cert: string }) {
  const dir = scratchDir('mariadb');
  const account = unprivilegedAccount();
  if (account) chownSync(dir, account.uid, account.gid);
  const options = { ...account, cwd: dir, env: { PATH: process.env.PATH } };
  const common = [
    '--no-defaults',
    `--datadir=${join(dir, 'data')}`,
    `--tmpdir=${dir}`,
    '--skip-name-resolve',
    '--innodb-log-file-size=8M',
    '--innodb-flush-method=nosync',
    '--debug-no-sync',
  ];
  execFileSync(findCommand('mariadb-install-db') as string, [...common, '--skip-test-db'], {
    ...options,
    stdio: 'pipe',
  });

  const files = Object.entries({
    'init-file': FIRST_STATEMENTS,
    ...(tls && { 'ssl-key': tls.key, 'ssl-cert': tls.cert }),
  });
  for (const [name, text] of files) writeFileSync(join(dir, name), text);
  const port = await freePort();
  const settings = [
    '--bind-address=127.0.0.1',
    `--port=${port}`,
    `--socket=${join(dir, 'socket')}`,
    '--character-set-server=latin1',
    ...(tls ? [] : ['--skip-ssl']),
    ...files.map(([name]) => `--${name}=${join(dir, name)}`),
  ];
  const child = spawn(findProgram('mariadb') as string, [...common, ...settings], options);
  await waitForOutput(child, /ready for connections/);
  return {
    url: `mysql://tester:test-password@127.0.0.1:${port}/shop`,
    dir,
    async stop() {
      await endProcess(child, 'SIGKILL');
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
