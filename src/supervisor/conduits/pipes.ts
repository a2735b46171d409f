// What Node calls pipes are sockets, on which `>/dev/stderr` and `</dev/stdin` fail, and it cannot make real
// ones. So a shell makes three, and holds them while their ends are opened through /proc.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants, openSync } from 'node:fs';
import { Socket } from 'node:net';

const MAKER = `exec 3<&0; : | { exec 4<&0; : | { exec 5<&0; : | /bin/sh -c 'echo $$; read _' 6<&0 <&3; }; }`;
const HELD_AT = { stdin: 6, stdout: 4, stderr: 5 };

export interface Pipes {
  /** For a child's `stdio`. Close them once it has them. */
  theirs: number[];
  stdin: Socket;
  stdout: Socket;
  stderr: Socket;
}

export async function openPipes(): Promise<Pipes> {
  const maker = spawn('/bin/sh', ['-c', MAKER], { cwd: '/', stdio: ['pipe', 'pipe', 'ignore'] });
  const pid = Number.parseInt(
    String(await Promise.race([once(maker.stdout, 'data'), once(maker, 'close')])),
    10,
  );
  try {
    const end = (held: number, writes: boolean): number =>
      openSync(`/proc/${pid}/fd/${held}`, writes ? constants.O_WRONLY : constants.O_RDONLY);
    const ours = (held: number, writes: boolean): Socket =>
      new Socket({ fd: end(held, writes), readable: !writes, writable: writes });
    return {
      theirs: [end(HELD_AT.stdin, false), end(HELD_AT.stdout, true), end(HELD_AT.stderr, true)],
      stdin: ours(HELD_AT.stdin, true),
      stdout: ours(HELD_AT.stdout, false),
      stderr: ours(HELD_AT.stderr, false),
    };
  } catch (cause) {
    throw new Error('The sandbox can start no more processes.', { cause });
  } finally {
    maker.stdin.destroy();
  }
}
