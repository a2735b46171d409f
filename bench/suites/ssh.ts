// OpenSSH's client against Aether, and against OpenSSH's own server where the machine has one.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findCommand } from '../../scripts/system-programs.js';
import { type Client, createClient, programsWith } from '../../test/ssh/clients.ts';
import { firstAdmin } from '../../test/support/people.ts';
import { endProcess, freePort, waitForOutput } from '../../test/support/processes.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, median, timed } from '../measure.ts';

const MEGABYTES = 256;

const JOBS: [name: string, tries: number, program: 'ssh' | 'scp', args: string[]][] = [
  ['ssh: connect and run a command', 7, 'ssh', ['aether', 'true']],
  [`ssh: scp ${MEGABYTES} MiB in`, 3, 'scp', ['large', 'aether:copy']],
  [`ssh: scp ${MEGABYTES} MiB out`, 3, 'scp', ['aether:copy', '/dev/null']],
  [`ssh: ${MEGABYTES} MiB of a command's output`, 3, 'ssh', ['aether', 'cat copy']],
];

type Programs = ReturnType<typeof programsWith>;

/** It runs as a user that exists only for it, so it needs nothing of the machine's own set-up. */
async function startSshd(sshd: string, { dir, key }: Client) {
  const port = await freePort();
  const write = (name: string, ...lines: string[]) => {
    writeFileSync(join(dir, name), `${lines.join('\n')}\n`);
    return join(dir, name);
  };
  const settings = write(
    'sshd_config',
    ...[`ListenAddress 127.0.0.1:${port}`, `HostKey ${key.file}`, `AuthorizedKeysFile ${key.file}.pub`],
    ...['StrictModes no', 'PidFile none', 'PasswordAuthentication no', 'Subsystem sftp internal-sftp'],
  );
  const passwd = write('passwd', `env:x:1000:1000::${dir}:/bin/bash`);
  const child = spawn('sh', [
    ...['-c', 'exec "$@" 2>&1', 'sh', 'bwrap', '--dev-bind', '/', '/', '--ro-bind', passwd, '/etc/passwd'],
    ...['--unshare-user', '--uid', '1000', '--gid', '1000', '--die-with-parent', sshd, '-De', '-f', settings],
  ]);
  await waitForOutput(child, /Server listening/);
  const known = `UserKnownHostsFile ${write('sshd_hosts', `aether ${key.text}`)}`;
  const config = write('sshd_client', `Port ${port}`, known, readFileSync(join(dir, 'config'), 'utf8'));
  return { ...programsWith(config, dir), stop: () => endProcess(child, 'SIGTERM') };
}

function time(programs: Programs, program: 'ssh' | 'scp', args: string[]) {
  return timed(async () => {
    const child = programs.start(program, args);
    child.stdin.end();
    child.stdout.resume();
    const { code, stderr } = await child.ended;
    if (code !== 0) throw new Error(stderr);
  });
}

export async function measure(): Promise<Measure[]> {
  const server = await spawnServer();
  const client = await createClient(await firstAdmin(server));
  const program = findCommand('sshd');
  let sshd: Awaited<ReturnType<typeof startSshd>> | undefined;
  try {
    await client.register();
    if (program) sshd = await startSshd(program, client);
    writeFileSync(join(client.dir, 'large'), randomBytes(MEGABYTES * 2 ** 20));
    const measures: Measure[] = [];
    for (const [name, tries, ...job] of JOBS) {
      const [ours, theirs]: [number[], number[]] = [[], []];
      for (let attempt = 0; attempt < tries; attempt++) {
        ours.push(await time(client, ...job));
        if (sshd) theirs.push(await time(sshd, ...job));
      }
      const baseline = sshd && median(theirs);
      // Each byte also crosses into the sandbox, which sshd's do not.
      measures.push({
        name: baseline ? `${name} (baseline: sshd)` : name,
        value: median(ours),
        unit: 'ms',
        baseline,
        target: baseline ? 1.5 * baseline : 2500,
      });
    }
    return measures;
  } finally {
    await sshd?.stop();
    client.remove();
    await server.stop();
  }
}
