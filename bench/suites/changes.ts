// Reviewing and merging a run, on a repository of 2,000 files.
import { on, once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { isLive } from '../../src/common/runs/states.ts';
import { Clone, pushedWorkspace, removeScratchDirs } from '../../test/repositories/clones.ts';
import { launchScript, openTerminal } from '../../test/runs/launching.ts';
import { firstAdmin, type Person, socketOf } from '../../test/support/people.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, median, timed } from '../measure.ts';

const TRIES = 5;
const FILES = Object.fromEntries(
  Array.from({ length: 2000 }, (_, n) => [
    `src/${n % 100}/${n}.ts`,
    `export const value = ${n};\n`.repeat(40),
  ]),
);

export async function measure(): Promise<Measure[]> {
  const server = await spawnServer();
  try {
    const owner = await firstAdmin(server);
    const { id, url } = await pushedWorkspace(owner, 'Shop', FILES);
    return [await liveDiff(owner, id), await merging(owner, id, url)];
  } finally {
    await server.stop();
    removeScratchDirs();
  }
}

async function liveDiff(owner: Person, workspaceId: string): Promise<Measure> {
  const script = 'echo ready; while read -r name; do echo new > src/7/$name; done';
  const run = await launchScript(owner, workspaceId, script, { mode: 'interactive' });
  while (!(await (await owner.api.runs.logs({ id: run.id })).text()).includes('ready')) await pause(20);
  const terminal = await openTerminal(owner, run);
  const socket = socketOf(owner, `/runs/${run.id}/changes`);
  await once(socket, 'open');
  const times: number[] = [];
  for (let files = 1; files <= TRIES; files++) {
    await pause(1000);
    const edit = async (): Promise<void> => {
      const told = on(socket, 'message');
      terminal.type(`${files}.txt\r`);
      for await (const _ of told)
        if ((await owner.api.runs.diff({ id: run.id })).stats.files === files) return;
    };
    times.push(await timed(edit));
  }
  socket.terminate();
  terminal.socket.terminate();
  await owner.api.runs.kill({ id: run.id });
  return {
    name: "An agent's edit until a viewer has the diff",
    value: median(times),
    unit: 'ms',
    target: 300,
  };
}

/** The usual way is to pull the branch into a clone that one already has, and push. */
async function merging(owner: Person, workspaceId: string, url: string): Promise<Measure> {
  const clone = await Clone.from(url);
  const finish = async (): Promise<{ id: string; branch: string }> => {
    const run = await launchScript(owner, workspaceId, 'echo new > src/7/$AETHER_RUN_ID');
    while (isLive((await owner.api.runs.get({ id: run.id })).state)) await pause(20);
    return run;
  };
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let attempt = 0; attempt < TRIES; attempt++) {
    const [first, second] = await Promise.all([finish(), finish()]);
    ours.push(await timed(() => owner.api.runs.merge({ id: first.id })));
    await clone.git('pull', '--ff-only');
    const byHand = async (): Promise<void> => {
      await clone.git('pull', '--no-rebase', '--no-edit', 'origin', second.branch);
      await clone.git('push');
    };
    theirs.push(await timed(byHand));
  }
  const baseline = median(theirs);
  return {
    name: 'Merge a run (baseline: git pull and git push)',
    value: median(ours),
    unit: 'ms',
    baseline,
    target: baseline / 2,
  };
}
