import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { MAX_FILE_BYTES } from '../../src/common/files/limits.ts';
import { createWorkspace, launchScript, openTerminal } from '../../test/runs/launching.ts';
import { aether } from '../../test/support/cli.ts';
import { firstAdmin, type Person } from '../../test/support/people.ts';
import { scratchDir } from '../../test/support/processes.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, medianTime, percentile, timed } from '../measure.ts';

const FILES = 5000;
const PER_FOLDER = 10;

export async function measure(): Promise<Measure[]> {
  const server = await spawnServer();
  const owner = await firstAdmin(server);
  await owner.api.files.list({});
  const measures = [...(await pushing(owner)), ...(await streaming(owner))];
  await server.stop();
  return measures;
}

/** The baseline copies on this machine, and like a push it waits for each file to reach the disk. */
async function pushing(owner: Person): Promise<Measure[]> {
  const dir = scratchDir('configuration');
  for (let file = 0; file < FILES; file++) {
    const folder = join(dir, 'source/skills', String(Math.floor(file / PER_FOLDER)));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${file}.md`), randomBytes(1000).toString('hex'));
  }
  const copy = 'cp -r source copy && find copy -print0 | xargs -0 sync';
  const baseline = await timed(() => promisify(execFile)('sh', ['-c', copy], { cwd: dir }));
  const push = async (): Promise<void> => {
    const { code, stderr } = await aether(['config', 'push', '--agent', 'claude', join(dir, 'source')], {
      as: owner,
    });
    if (code !== 0) throw new Error(stderr);
  };
  const [first, again] = [await timed(push), await timed(push)];
  rmSync(dir, { recursive: true });
  return [
    {
      name: '`aether config push` of 5,000 files (baseline: cp and sync)',
      value: first,
      unit: 'ms',
      target: 5000,
      baseline,
    },
    { name: 'The same push again, with nothing changed', value: again, unit: 'ms', target: 3000 },
  ];
}

async function streaming(owner: Person): Promise<Measure[]> {
  const { files } = owner.api;
  const run = await launchScript(owner, (await createWorkspace(owner)).id, 'echo ready; cat', {
    mode: 'interactive',
  });
  const terminal = await openTerminal(owner, run);
  while (!terminal.text().includes('ready')) await setTimeout(50);
  const target = { runId: run.id, path: 'large.bin' };
  const body = new Blob([randomBytes(MAX_FILE_BYTES)]);

  const echoes: number[] = [];
  let isBusy = true;
  const typing = (async (): Promise<void> => {
    while (isBusy) {
      const echoed = new Promise((resolve) => terminal.socket.once('message', resolve));
      terminal.type('x');
      echoes.push(await timed(() => echoed));
      await setTimeout(10);
    }
  })();
  const up = await timed(() => files.upload(target, { body }));
  const down = await medianTime(3, async () =>
    (await files.download(target)).body?.pipeTo(new WritableStream()),
  );
  isBusy = false;
  await typing;
  terminal.socket.close();
  const list = await medianTime(21, () => files.list({ path: '.claude/skills/0' }));
  return [
    { name: 'Upload 64 MiB into a run', value: up, unit: 'ms', target: 1500 },
    { name: 'Download 64 MiB from a run', value: down, unit: 'ms', target: 1500 },
    {
      name: "A key's echo in that run meanwhile, p95",
      value: percentile(echoes, 0.95),
      unit: 'ms',
      target: 50,
    },
    { name: 'List a folder of a home', value: list, unit: 'ms', target: 20 },
  ];
}
