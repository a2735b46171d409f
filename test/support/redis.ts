import { spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import { findProgram } from '../../scripts/system-programs.js';
import { endProcess, freePort, waitForOutput } from './processes.ts';

/** Starts a Redis of its own on loopback, which keeps nothing on disk. */
export async function startRedis() {
  const port = await freePort();
  const child = spawn(
    findProgram('redis') as string,
    ['--bind', '127.0.0.1', '--port', String(port), '--save', ''],
    { cwd: tmpdir() },
  );
  await waitForOutput(child, /Ready to accept connections/);
  return { url: `redis://127.0.0.1:${port}`, stop: () => endProcess(child, 'SIGKILL') };
}
