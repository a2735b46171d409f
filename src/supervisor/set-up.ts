// The workspace's set-up script, and the readying of files that an earlier attempt of the run has left.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { withoutEscapeSequences } from '../common/escape-sequences.ts';
import { INSIDE, SETUP_OUTPUT } from '../common/supervisor/layout.ts';
import type { Answers, Requests } from '../common/supervisor/protocol.ts';
import { AGENT_GIT_DIR } from './git/git.ts';
import { masked, setSecrets } from './secrets.ts';
import { environmentWith, SHELL } from './terminal/environment.ts';

const SCRIPT_FILE = `${INSIDE.state}/setup`;
const REPORT_MS = 400;
/** A server that the script leaves running keeps its output open, so the end of that is not waited for. */
const DRAIN_MS = 200;
const KILLED_EXIT_CODE = 137;

const status: Answers['setup'] = { exitCode: null, timedOut: false, lines: [], skippedLines: 0 };
let finished: Promise<void> | undefined;

export async function setUp(request: Requests['setup']): Promise<Answers['setup']> {
  finished ??= runScript(request);
  await Promise.race([finished, delay(REPORT_MS)]);
  return status;
}

async function runScript({ script, env, secrets, limitMs }: Requests['setup']): Promise<void> {
  setSecrets(secrets);
  writeFileSync(SCRIPT_FILE, script, { mode: 0o700 });
  const command = script.startsWith('#!') ? [SCRIPT_FILE] : [SHELL, '-e', SCRIPT_FILE];
  const child = spawn('/bin/sh', ['-c', 'exec "$@" 2>&1', 'setup', ...command], {
    cwd: INSIDE.checkout,
    env: environmentWith(env),
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  });
  const output = createInterface({ input: child.stdout }).on('line', keep);
  const drained = once(output, 'close');
  const timer = setTimeout(() => {
    status.timedOut = true;
    child.kill('SIGKILL');
  }, limitMs);
  const [exitCode] = await once(child, 'exit');
  clearTimeout(timer);
  await Promise.race([drained, delay(DRAIN_MS)]);
  status.exitCode = exitCode ?? KILLED_EXIT_CODE;
}

function keep(line: string): void {
  status.lines.push(masked(withoutEscapeSequences(line)).slice(0, SETUP_OUTPUT.lineLength));
  if (status.lines.length <= SETUP_OUTPUT.lines) return;
  status.lines.shift();
  status.skippedLines++;
}

/** All of the earlier attempt's work is on the branch. Only the checkout's files and `/tmp` stay. */
export function recycle(): null {
  const state = readdirSync(INSIDE.state).map((name) => `${INSIDE.state}/${name}`);
  for (const path of [AGENT_GIT_DIR, ...state]) rmSync(path, { recursive: true, force: true });
  return null;
}
