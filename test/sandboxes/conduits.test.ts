import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { buffer, text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { describeWith } from '../support/suites.ts';
import { createRig, soon } from './rig.ts';

const sh = (script: string) => ({ command: ['sh', '-c', script], limitMs: 40_000 });
const sandbox = async () => (await (await createRig()).launch('sleep 600')).supervisor;

describeWith(['bubblewrap'], 'commands and connections in a sandbox', () => {
  test('a short command gives its outputs and status, within its limits', async () => {
    const supervisor = await sandbox();
    const given = { cwd: '/workspace', env: { WORD: 'é $x' }, stdin: 'in ' };
    expect(await supervisor.run({ ...sh('cat; echo "$WORD" $PWD; echo no >&2; exit 3'), ...given })).toEqual({
      exitCode: 3,
      stdout: 'in é $x /workspace\n',
      stderr: 'no\n',
      cut: false,
    });
    const long = await supervisor.run({ ...sh('seq 999999'), maxBytes: 4, stdin: randomBytes(9e6) });
    expect(long).toMatchObject({ exitCode: 0, stdout: '1\n2\n', cut: true });
    expect((await supervisor.run({ command: ['missing'], limitMs: 40_000 })).exitCode).toBe(127);
    expect((await supervisor.run({ ...sh('sleep 600'), limitMs: 50 })).exitCode).toBeNull();
    await expect(supervisor.run({ ...sh('true'), cwd: '/none' })).rejects.toThrow('no folder /none');
  });

  test('a half-close drains, and a terminal has its size', async () => {
    const supervisor = await sandbox();
    const bytes = randomBytes(12e6);
    const cat = await supervisor.exec({ command: ['cat'] }, soon());
    expect((await buffer(cat.stdio.end(bytes))).equals(bytes)).toBe(true);
    expect(await cat.exited).toBe(0);

    const terminal = { cols: 80, rows: 24 };
    const shell = await supervisor.exec({ ...sh('read a; seq 500000; stty size'), terminal }, soon());
    shell.control({ type: 'resize', cols: 100, rows: 30 });
    shell.stdio.write('\r');
    expect((await text(shell.stdio)).slice(-16)).toBe('500000\r\n30 100\r\n');
  });

  test('a command that neither reads nor is read waits, and ends when it is left', async () => {
    const supervisor = await sandbox();
    const leaving = new AbortController();
    const flood = await supervisor.exec(sh('echo $$ >/tmp/pid; exec yes'), leaving.signal);
    flood.stdio.write(Buffer.alloc(2e7));
    await once(flood.stdio, 'readable');
    const isAlive = async () => (await supervisor.run(sh('kill -0 $(cat /tmp/pid)'))).exitCode === 0;
    expect(await isAlive()).toBe(true);
    expect(flood.stdio.readableLength).toBeLessThan(3e6);
    expect(flood.stdio.writableLength).toBe(2e7);
    leaving.abort();
    await expect(flood.exited).rejects.toThrow();
    await expect.poll(isAlive, { timeout: 30_000 }).toBe(false);
  });

  test('a connection reaches a port inside, and is answered after its half-close', async () => {
    const supervisor = await sandbox();
    const connect = () => supervisor.conduit({ type: 'connect', port: 4000 }, soon());
    await expect(connect()).rejects.toThrow('Nothing in the sandbox listens on port 4000.');
    const script = `net.createServer({ allowHalfOpen: true }, async (s) => { let n = 0;
      s.on('data', (d) => n += d.length).on('end', () => s.end(String(n))) }).listen(4000, () => console.log())`;
    await once((await supervisor.exec({ command: ['node', '-e', script] }, soon())).stdio, 'data');
    expect(await text((await connect()).stdio.end(Buffer.alloc(5e6)))).toBe('5000000');
  });
});
