import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createWorkspace, ended, launchScript, printed } from '../runs/launching.ts';
import { until } from '../sandboxes/view.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { freePort } from '../support/processes.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { type Client, createClient, echoServer } from './clients.ts';

describeWith(['bubblewrap', 'ssh', 'rsync'], 'SSH into a sandbox', () => {
  let server: InProcessServer;
  let owner: Person;
  let client: Client;
  let workspaceId: string;
  let runId: string;
  let host: string;
  const ssh = (command: string, stdin?: string | Buffer) => client.run('ssh', [host, command], stdin);

  beforeAll(async () => {
    server = await startTestServer();
    owner = await firstAdmin(server);
    client = await createClient(owner);
    await client.register();
    workspaceId = (await createWorkspace(owner)).id;
    const run = await launchScript(owner, workspaceId, echoServer(4000));
    await printed(owner, run, 'listening');
    runId = run.id;
    host = `${runId}@aether`;
  });
  afterAll(async () => {
    client?.remove();
    await server?.stop();
  });

  async function steerer() {
    const member = await addMember(owner);
    const theirs = await createClient(member);
    onTestFinished(theirs.remove);
    const key = await theirs.register();
    await share(owner, runId, member, ['view', 'steer']);
    return { member, theirs, key };
  }

  test('a command has its outputs and status, starts in the home, and is audited without its text', async () => {
    const script = 'echo $PWD $AETHER_RUN_ID; cat /workspace/readme.txt; echo private >/dev/stderr; exit 7';
    expect(await ssh(script)).toMatchObject({
      code: 7,
      stdout: `/home/agent ${runId}\none\n`,
      stderr: 'private\n',
    });
    const { items } = await owner.api.audit.list({ targetId: runId, limit: 2 });
    expect(items.map(({ operation }) => operation).sort()).toEqual(['ssh.connect', 'ssh.session']);
    expect(items[0]?.details).toMatchObject({ address: '127.0.0.1' });
    expect(JSON.stringify(items)).not.toContain('private');
  });

  test('a shell is on a terminal in the checkout, and the environment shares its home', async () => {
    const shell = await client.run(
      'ssh',
      ['-tt', host],
      'echo "in $PWD $(stty size)" | tee ~/note; exit 3\n',
    );
    expect(shell).toMatchObject({ code: 3, stdout: expect.stringMatching(/in \/workspace \d+ \d+/) });
    expect((await client.run('ssh', ['aether', 'cat note'])).stdout).toMatch(/^in \/workspace/);
  });

  test('a half-close drains, with both outputs at full flow and across a change of keys', async () => {
    const bytes = randomBytes(12e6).toString('hex');
    const both = await client.run('ssh', ['-oRekeyLimit=5M', host, 'tee /dev/stderr'], bytes);
    expect([both.code, String(both.bytes) === bytes, both.stderr === bytes]).toEqual([0, true, true]);
  });

  test('output that nobody reads holds its program back, and a disconnect ends that', async () => {
    const flood = client.start('ssh', [host, 'echo $$ >/tmp/flood; exec yes']);
    await once(flood.stdout, 'readable');
    const written = async () => (await ssh('grep wchar /proc/$(cat /tmp/flood)/io')).stdout;
    await until(async () => new Set([await written(), await written()]).size === 1);
    expect(Number((await written()).split(' ')[1])).toBeLessThan(20e6);
    flood.kill('SIGKILL');
    await until(async () => (await written()) === '');
  });

  test('scp, sftp and rsync copy both ways, and keep names, modes and times', async () => {
    const bytes = randomBytes(5e6);
    const tool = 'tree/é dir/run it';
    mkdirSync(join(client.dir, 'tree/é dir'), { recursive: true });
    writeFileSync(join(client.dir, tool), bytes, { mode: 0o751 });
    utimesSync(join(client.dir, tool), 1e9, 1e9);
    for (let index = 0; index < 120; index++) writeFileSync(join(client.dir, `tree/${index}`), '');
    const copies = [
      ['scp', '-rp', 'tree', `${host}:~/copied`],
      ['rsync', '-a', `${host}:copied/`, 'synced'],
      ['rsync', '-a', 'synced/', `${host}:/tmp/synced`],
      ['scp', '-rp', `${host}:/tmp/synced`, 'back'],
    ] as const;
    for (const [program, ...args] of copies)
      expect(await client.run(program, args)).toMatchObject({ code: 0, stderr: '' });
    const back = join(client.dir, tool.replace('tree', 'back'));
    expect(readFileSync(back).equals(bytes)).toBe(true);
    expect(statSync(back)).toMatchObject({ mode: 0o100751, mtimeMs: 1e12 });
    expect((await client.run('rsync', ['-rcni', 'tree/', 'back'])).stdout).toBe('');

    const batch = [
      'mkdir d',
      'cd d',
      'put tree/1 a',
      'rename a b',
      'ln -s b c',
      'ln b e',
      'chmod 600 b',
      'rm e',
    ];
    const failing = ['-put tree/1 /usr/a', '-get none', '-rmdir ../d'];
    const sftp = await client.run('sftp', ['-b-', host], [...batch, 'ls -l', 'df', ...failing].join('\n'));
    expect(sftp.stdout).toMatch(/-rw------- .* 0 .* b\nlrwxrwxrwx .* c\n.*\n +Size +Used/);
    expect(sftp.stderr).toMatch(/Permission denied.*not found.*Failure/s);
    expect((await ssh('readlink d/c')).stdout).toBe('b\n');
  });

  test('a forward drains after a half-close, and ends when its client does', async () => {
    const bytes = randomBytes(9e6);
    const echoed = await client.run('ssh', ['-W', 'localhost:4000', host], bytes);
    expect(echoed.bytes.equals(Buffer.concat([bytes, Buffer.from('got 9000000')]))).toBe(true);

    await until(async () => (await ssh('cat /tmp/closed')).stdout === 'x');
    const held = client.start('ssh', ['-W', '127.0.0.1:4000', host]);
    held.stdin.write('hello');
    await once(held.stdout, 'data');
    held.kill('SIGKILL');
    await until(async () => (await ssh('cat /tmp/closed')).stdout === 'xx');

    const request = `GET / HTTP/1.1\r\nCookie: aether_session=aether_ses_secret\r\n`;
    expect((await client.run('ssh', ['-W', 'localhost:4000', host], request)).stdout).toContain(
      'ses_xxxxxx\r',
    );
  });

  test('a server that has finished answering still gets all that the client goes on to send', async () => {
    const script = `net.createServer({ allowHalfOpen: true }, (s) => {
      s.end('bye').on('end', () => console.log(s.bytesRead) || process.exit()).pause()
      setTimeout(() => s.resume(), 500)
    }).listen(4002, () => console.log('up'))`;
    const port = await freePort();
    const sink = client.start('ssh', ['-L', `127.0.0.1:${port}:localhost:4002`, host, `node -e "${script}"`]);
    await once(sink.stdout, 'data');
    const count = once(sink.stdout, 'data');
    const local = connect({ port, host: '127.0.0.1', allowHalfOpen: true }).resume();
    await once(local, 'end');
    local.end(Buffer.alloc(3e6));
    expect(String(await count)).toBe('3000000\n');
  });

  test("forwards reach only the sandbox's own loopback, though it be on the host's network", async () => {
    let visits = 0;
    const ours = createServer((socket) => socket.end(String(++visits))).listen(0, '127.0.0.1');
    await once(ours, 'listening');
    onTestFinished(() => void ours.close());
    const [outside, inside] = [(ours.address() as { port: number }).port, await freePort()];
    const open = await createWorkspace(owner);
    await owner.api.sandboxes.update({ id: open.id, network: 'runtime' });
    const run = await launchScript(owner, open.id, echoServer(inside));
    await printed(owner, run, 'listening');
    const reach = (to: string, via: string) => client.run('ssh', ['-W', to, via], 'a');

    expect((await reach(`localhost:${inside}`, `${run.id}@aether`)).stdout).toBe('agot 1');
    for (const [to, via] of [
      [`localhost:${outside}`, `${run.id}@aether`],
      [`localhost:${outside}`, host],
      ['127.0.0.2:4000', host],
      [`localhost:${outside}`, 'git@aether'],
    ] as const)
      expect((await reach(to, via)).stderr).toContain('open failed');
    expect(visits).toBe(0);
  });

  test('as VS Code attaches: a script piped to a shell starts a server, which a dynamic forward reaches', async () => {
    const port = await freePort();
    const editor = client.start('ssh', ['-T', '-D', `127.0.0.1:${port}`, host, 'bash']);
    editor.stdin.write(
      `nohup ${echoServer(4001)} >/tmp/log 2>&1 &\nuntil grep listening /tmp/log; do sleep 0.05; done\n`,
    );
    await once(editor.stdout, 'data');
    const socks = connect(port, '127.0.0.1');
    socks.write(Buffer.from([5, 1, 0]));
    await once(socks, 'data');
    socks.write(Buffer.from([5, 1, 0, 1, 127, 0, 0, 1, 4001 >> 8, 4001 & 255]));
    await once(socks, 'data');
    expect(String(await buffer(socks.end('hi')))).toBe('higot 2');
    editor.stdin.end();
    expect((await editor.ended).code).toBe(0);
    expect((await client.run('ssh', ['-W', 'localhost:4001', host], 'a')).stdout).toBe('agot 1');
  });

  test('as Zed attaches: many sessions share one connection, and one that is closed is ended alone', async () => {
    const shared = [`-oControlPath=${client.dir}/master`, host];
    const master = client.start('ssh', ['-M', ...shared, 'echo up; cat']);
    await once(master.stdout, 'data');
    const sessions = Array.from({ length: 12 }, (_, index) =>
      client.run('ssh', [...shared, `echo ${index}`]),
    );
    expect((await Promise.all(sessions)).map(({ stdout }) => Number(stdout))).toEqual([...sessions.keys()]);
    const terminal = client.start('ssh', ['-tt', ...shared, 'echo $$ | tee /tmp/tab; exec sleep 600']);
    await once(terminal.stdout, 'data');
    terminal.kill('SIGKILL');
    await until(async () => (await client.run('ssh', [...shared, 'kill -0 $(cat /tmp/tab)'])).code === 1);
    master.stdin.end();
    expect((await master.ended).code).toBe(0);
  });

  test.each([
    ['steer', 'no longer steer'],
    ['the key', 'has been removed'],
    ['the membership', 'has been removed'],
  ])('losing %s ends the connection and its command', async (lost, words) => {
    const { member, theirs, key } = await steerer();
    const session = theirs.start('ssh', [host, 'echo $$; exec sleep 600']);
    const [pid] = await once(session.stdout, 'data');
    if (lost === 'steer') await share(owner, runId, member, ['view']);
    else if (lost === 'the key') await member.api.ssh.removeKey({ id: key.id });
    else await owner.api.members.remove({ id: member.id });
    expect(await session.ended).toMatchObject({ code: 255, stderr: expect.stringContaining(words) });
    await until(async () => (await ssh(`kill -0 ${pid}`)).code === 1);
    const again = await theirs.run('ssh', [host, 'echo in']);
    expect(again.stdout).toBe('');
    expect(again.stderr).toContain(lost === 'steer' ? 'needs the steer permission' : 'Permission denied');
  });

  test("a forward reaches one's environment, and waits for a run that is paused", async () => {
    const served = client.start('ssh', ['aether', echoServer(4003)]);
    await once(served.stdout, 'data');
    expect((await client.run('ssh', ['-W', 'localhost:4003', 'aether'], 'a')).stdout).toBe('agot 1');

    await owner.api.runs.pause({ id: runId });
    const waiting = client.start('ssh', ['-W', 'localhost:4000', host]);
    waiting.stdin.end('b');
    const answer = buffer(waiting.stdout);
    expect((await ssh('true')).stderr).toContain('The run is paused.');
    await owner.api.runs.resume({ id: runId });
    expect(String(await answer)).toBe('bgot 1');
  });

  test('a run that is paused, ends or is unknown says so', async () => {
    const run = await launchScript(owner, workspaceId, 'sleep 600');
    const enter = async (user: string) => (await client.run('ssh', [`${user}@aether`, 'true'])).stderr;
    expect(await enter(run.id)).toBe('');
    const idle = client.start('ssh', ['-N', `${run.id}@aether`]);
    await owner.api.runs.pause({ id: run.id });
    expect(await enter(run.id)).toContain('The run is paused.');
    await owner.api.runs.kill({ id: run.id });
    await ended(owner, run);
    expect((await idle.ended).code).toBe(255);
    expect(await enter(run.id)).toContain('The run has no sandbox now.');
    expect(await enter('root')).toContain('That user name leads nowhere.');
  });
});
