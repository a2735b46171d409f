import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { WebSocket } from 'ws';
import { DEFAULT_SIZE } from '../../src/common/runs/terminal-socket.ts';
import { createWorkspace } from '../../test/runs/launching.ts';
import { firstAdmin, type Person, socketOf } from '../../test/support/people.ts';
import { scratchDir } from '../../test/support/processes.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, median, medianTime, percentile, timed } from '../measure.ts';

const run = promisify(execFile);

const FILES = 2000;
const TRIES = 9;
const KEYSTROKES = 300;
const FLOOD = `yes "$(printf '\\033[32mok\\033[0m a line of a long and colourful build log, about this wide')"`;
const FLOOD_BYTES = 50_000_000;

interface Site {
  admin: Person;
  workspaceId: string;
  agentId: string;
  scratch: string;
}

export async function measure(): Promise<Measure[]> {
  const server = await spawnServer();
  const scratch = scratchDir('bench');
  try {
    const admin = await firstAdmin(server);
    const files = Array.from({ length: FILES }, (_, n) => [
      `src/${n % 50}/${n}.txt`,
      `line ${n}\n`.repeat(100),
    ]);
    const { id: workspaceId } = await createWorkspace(admin, Object.fromEntries(files));
    const agent = await admin.api.agents.create({ name: 'Script', interactive: ['sh', '{taskFile}'] });
    const site = { admin, workspaceId, agentId: agent.id, scratch };
    const repository = join(server.dataDir, 'repositories', `${workspaceId}.git`);
    return [await measureLaunch(site, repository), await measureFlood(site), await measureEcho(site)];
  } finally {
    await server.stop();
    rmSync(scratch, { recursive: true });
  }
}

function shown(socket: WebSocket, text: string): Promise<void> {
  return new Promise((resolve) => {
    socket.on('message', function look(frame: Buffer) {
      if (!frame.includes(text)) return;
      socket.off('message', look);
      resolve();
    });
  });
}

/** Launches a script, and resolves when a viewer has its first output. */
async function launch(site: Site, script: string): Promise<{ socket: WebSocket; kill(): Promise<unknown> }> {
  const { admin, workspaceId, agentId } = site;
  const { id } = await admin.api.runs.create({ workspaceId, agentId, task: `echo ready; ${script}` });
  const socket = socketOf(admin, `/runs/${id}/terminal`);
  await shown(socket, 'ready');
  return { socket, kill: () => admin.api.runs.kill({ id }) };
}

async function measureLaunch(site: Site, repository: string): Promise<Measure> {
  const times: number[] = [];
  for (let attempt = 0; attempt < TRIES; attempt++) {
    const launching = launch(site, 'cat');
    times.push(await timed(() => launching));
    await (await launching).kill();
    // Its checkout is deleted in the background.
    await setTimeout(300);
  }
  const baseline = await medianTime(TRIES, (attempt) =>
    run('git', ['clone', '--quiet', repository, join(site.scratch, `clone-${attempt}`)]),
  );
  const name = 'Launch to first output, 2,000 files (baseline: git clone, with no sandbox)';
  return { name, value: median(times), unit: 'ms', target: 200, baseline };
}

async function measureFlood(site: Site): Promise<Measure> {
  const script = `${FLOOD} | head -c ${FLOOD_BYTES}`;
  const { socket, kill } = await launch(site, `read go; ${script}; echo finished; cat`);
  socket.send(Buffer.from('\r'));
  const value = await timed(() => shown(socket, 'finished'));
  await kill();
  const baseline = await timeInTmux(script, join(site.scratch, 'tmux.sock'));
  const target = baseline ? baseline * 1.25 : 2000;
  return { name: '50 MB of output to a viewer (baseline: tmux)', value, unit: 'ms', target, baseline };
}

/** Undefined where tmux is not installed. */
async function timeInTmux(script: string, socket: string): Promise<number | undefined> {
  const size = ['-x', String(DEFAULT_SIZE.cols), '-y', String(DEFAULT_SIZE.rows)];
  const session = ['new-session', '-d', ...size, `${script}; tmux -S ${socket} wait-for -S finished`];
  const timing = timed(() =>
    run('tmux', ['-S', socket, '-f', '/dev/null', ...session, ';', 'wait-for', 'finished']),
  );
  return timing.catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
    return undefined;
  });
}

async function measureEcho(site: Site): Promise<Measure> {
  const [typed, flooding] = [await launch(site, 'cat'), await launch(site, FLOOD)];
  const latencies: number[] = [];
  for (let key = 0; key < KEYSTROKES; key++) {
    typed.socket.send(Buffer.from('~'));
    latencies.push(await timed(() => shown(typed.socket, '~')));
    await setTimeout(10);
  }
  await Promise.all([typed.kill(), flooding.kill()]);
  const name = 'Keystroke echo while another run floods, p99';
  return { name, value: percentile(latencies, 0.99), unit: 'ms', target: 20 };
}
