// The real OpenSSH programs, each with a configuration, known hosts and key of its own, and no agent.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import type { Person } from '../support/people.ts';
import { scratchDir } from '../support/processes.ts';

export function makeKey(dir: string, ...options: string[]) {
  const file = join(dir, 'id_ed25519');
  for (const name of [file, `${file}.pub`]) rmSync(name, { force: true });
  execFileSync('ssh-keygen', ['-q', '-N', '', '-C', 'work laptop', '-f', file, '-t', 'ed25519', ...options]);
  return { file, text: readFileSync(`${file}.pub`, 'utf8') };
}

/** The host is `aether`, as `aether ssh-config` would have it. The key is not yet the person's. */
export async function createClient(person: Pick<Person, 'api'>, ...keyOptions: string[]) {
  const dir = scratchDir('ssh');
  const key = makeKey(dir, ...keyOptions);
  const { port, hostKey } = await person.api.ssh.get({});
  const config = join(dir, 'config');
  writeFileSync(join(dir, 'known_hosts'), `aether ${hostKey}\n`);
  const settings = `HostName 127.0.0.1\nPort ${port}\nUser env\nHostKeyAlias aether\nIdentityFile ${key.file}`;
  writeFileSync(config, `${settings}\nUserKnownHostsFile ${dir}/known_hosts\n`);
  return { ...programsWith(config, dir), key, register: () => person.api.ssh.addKey({ key: key.text }) };
}

export type Client = Awaited<ReturnType<typeof createClient>>;

export function programsWith(config: string, dir: string) {
  const alone = [
    'IdentityAgent=none',
    'IdentitiesOnly=yes',
    'GlobalKnownHostsFile=/dev/null',
    'BatchMode=yes',
  ];
  const options = ['-F', config, ...alone.map((option) => `-o${option}`)];
  const command = ['ssh', ...options].join(' ');
  const env = { PATH: process.env.PATH, HOME: dir, GIT_SSH_COMMAND: command, RSYNC_RSH: command };
  const identity = ['-c', 'user.name=Second Member', '-c', 'user.email=member@example.com'];
  const firstArguments = { ssh: options, scp: options, sftp: options, git: identity, rsync: [] };
  type Program = keyof typeof firstArguments;
  const children: ReturnType<typeof spawn>[] = [];

  function start(program: Program, args: string[]) {
    const child = spawn(program, [...firstArguments[program], ...args], { cwd: dir, env });
    children.push(child);
    child.stdin.on('error', () => child.stdin.destroy());
    const ended = Promise.all([once(child, 'exit'), text(child.stderr)]);
    return Object.assign(child, { ended: ended.then(([[code], stderr]) => ({ code, stderr })) });
  }

  async function run(program: Program, args: string[], stdin?: string | Buffer) {
    const child = start(program, args);
    child.stdin.end(stdin);
    const bytes = await buffer(child.stdout);
    return { ...(await child.ended), bytes, stdout: bytes.toString('utf8', 0, 1e6) };
  }

  function remove() {
    for (const child of children) child.kill();
    rmSync(dir, { recursive: true, force: true });
  }
  return { dir, start, run, remove };
}

/** Serves a port inside: it echoes, and after the client's half-close says how much it got. */
export function echoServer(port: number, host = '127.0.0.1') {
  return `node -e "net.createServer({ allowHalfOpen: true }, (s) => {
    s.on('error', () => {}).on('end', () => s.end('got ' + s.bytesRead)).pipe(s, { end: false })
    s.on('close', () => fs.appendFileSync('/tmp/closed', 'x'))
  }).listen(${port}, '${host}', () => console.log('listening'))"`;
}
