import { type ChildProcess, spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import { findProgram } from '../../scripts/system-programs.js';
import { endProcess, freePort, waitForOutput } from './processes.ts';

/** Starts a Redis of its own on loopback, which keeps nothing on disk. After `stop`, `start` brings it back. */
export async function startRedis() {
  const port = await freePort();
  const options = ['--bind', '127.0.0.1', '--port', String(port), '--save', ''];
  let child: ChildProcess;
  async function start() {
    child = spawn(findProgram('redis') as string, options, { cwd: tmpdir() });
    await waitForOutput(child, /Ready to accept connections/);
  }
  await start();
  return { url: `redis://127.0.0.1:${port}`, start, stop: () => endProcess(child, 'SIGKILL') };
}
