import { execFile, spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { WebSocket } from 'ws';
import { BOARD_COLUMNS } from '../../src/common/runs/board.ts';
import { DEFAULT_SIZE } from '../../src/common/runs/terminal-socket.ts';
import { createWorkspace } from '../../test/runs/launching.ts';
import { copyRun } from '../../test/runs/many-runs.ts';
import { addMember, firstAdmin, type Person, share, socketOf } from '../../test/support/people.ts';
import { scratchDir } from '../../test/support/processes.ts';
import { DIST_DIR, spawnServer, type TestServer } from '../../test/support/servers.ts';
import { type Measure, median, medianTime, percentile, timed } from '../measure.ts';

const run = promisify(execFile);

const TRIES = 3;
const KEYSTROKES = 500;
const BOARD_RUNS = 10_000;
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
    const { id: workspaceId } = await createWorkspace(admin);
    const agent = await admin.api.agents.create({ name: 'Script', interactive: ['sh', '{taskFile}'] });
    const site = { admin, workspaceId, agentId: agent.id, scratch };
    return [await measureFlood(site), await measureEcho(site), await measureBoard(site, server)];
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
async function launch(
  site: Site,
  script: string,
): Promise<{ id: string; socket: WebSocket; kill(): Promise<unknown> }> {
  const { admin, workspaceId, agentId } = site;
  const { id } = await admin.api.runs.create({ workspaceId, agentId, task: `echo ready; ${script}` });
  const socket = socketOf(admin, `/runs/${id}/terminal`);
  await shown(socket, 'ready');
  return { id, socket, kill: () => admin.api.runs.kill({ id }) };
}

async function measureFlood(site: Site): Promise<Measure> {
  const script = `${FLOOD} | head -c ${FLOOD_BYTES}`;
  const { socket, kill } = await launch(site, `while read go; do ${script}; echo finished; done`);
  const times: number[] = [];
  const baselines: (number | undefined)[] = [];
  for (let attempt = 0; attempt < TRIES; attempt++) {
    socket.send(Buffer.from('\r'));
    times.push(await timed(() => shown(socket, 'finished')));
    baselines.push(await timeInTmux(script, join(site.scratch, `tmux-${attempt}.sock`)));
  }
  await kill();
  const value = median(times);
  const baseline = baselines[0] && median(baselines as number[]);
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

/** In this process, a flood's garbage would stop the clock's own thread to be collected, and count as echo time. */
async function watchFromElsewhere({ admin }: Site, id: string): Promise<() => void> {
  const watcher = spawn(process.execPath, [join(DIST_DIR, 'aether.js'), 'attach', '--watch', id], {
    env: { AETHER_URL: admin.url, AETHER_TOKEN: admin.token },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  for await (const status of watcher.stderr.iterator({ destroyOnReturn: false })) {
    if (status.includes('Watching')) return () => watcher.kill();
  }
  throw new Error('The flood could not be watched.');
}

async function measureEcho(site: Site): Promise<Measure> {
  const [typed, flooding] = [await launch(site, 'cat'), await launch(site, FLOOD)];
  flooding.socket.terminate();
  const stopWatching = await watchFromElsewhere(site, flooding.id);
  const latencies: number[] = [];
  for (let key = 0; key < KEYSTROKES; key++) {
    typed.socket.send(Buffer.from('~'));
    latencies.push(await timed(() => shown(typed.socket, '~')));
    await setTimeout(10);
  }
  stopWatching();
  await Promise.all([typed.kill(), flooding.kill()]);
  const name = 'Keystroke echo while another run floods, p99';
  return { name, value: percentile(latencies, 0.99), unit: 'ms', target: 20 };
}

async function measureBoard(site: Site, server: TestServer): Promise<Measure> {
  const { id, kill } = await launch(site, 'cat');
  await kill();
  const changes = Array.from({ length: BOARD_RUNS }, (_, n) =>
    n < 60
      ? { state: n < 20 ? 'needs-attention' : 'running', ended_at: null, ending: null }
      : { ended_at: n },
  );
  copyRun(server, id, changes);
  const member = await addMember(site.admin);
  await share(site.admin, site.workspaceId, member, ['view']);
  const value = await medianTime(15, () =>
    Promise.all(BOARD_COLUMNS.map((column) => member.api.board.list({ column, limit: 50 }))),
  );
  return { name: "The board's three columns, among 10,000 runs", value, unit: 'ms', target: 50 };
}
