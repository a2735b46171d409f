// Watching a checkout for changes, inside a real sandbox.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { describeWith } from '../support/suites.ts';
import { createRig } from './rig.ts';
import { until } from './view.ts';

/** Runs each line that appears in the file /tmp/order. `count` prints how many watches the sandbox has. */
const OBEY = `count() { echo "$1=$(cat /proc/*/fdinfo/* 2>/dev/null | grep -c '^inotify wd');"; }
while :; do test -s /tmp/order && { mv -f /tmp/order /tmp/taken; . /tmp/taken; }; sleep 0.03; done`;

async function watched(script: string, maxWatches: number) {
  const rig = await createRig({ files: { '.gitignore': 'node_modules\nbuild\n', 'src/a.txt': 'a\n' } });
  const agent = await rig.launch(`${script}; echo ready; ${OBEY}`);
  await until(async () => (await agent.recording()).includes('ready'));
  const looking = new AbortController();
  onTestFinished(() => looking.abort());
  const signals = agent.supervisor.stream('watch', { base: rig.base, maxWatches }, 1000, looking.signal);
  const files = join(rig.dataDir, 'sandboxes', agent.id);
  const order = (line: string) => writeFileSync(join(files, 'tmp/order'), line);
  let counts = 0;
  return {
    order,
    stop: () => looking.abort(),
    /** Follows the signals, as a page does, until the diff has these files. */
    async showing(...paths: string[]) {
      do await signals.next();
      while ((await agent.diff()).files.map((file) => file.path).join() !== paths.join());
    },
    async watches() {
      const label = `count${counts++}`;
      order(`count ${label}`);
      return Number((await until(async () => RegExp(`${label}=(\\d+);`).exec(await agent.recording())))[1]);
    },
  };
}

describeWith(['bubblewrap'], 'a watched checkout', () => {
  test('5,000 ignored folders cost no watches, a forced file is followed, and none stay afterwards', async () => {
    const run = await watched('mkdir -p node_modules/p{1..5000}; echo 1 > node_modules/p7/fix.js', 1000);
    await run.showing();
    run.order('git add --force node_modules/p7/fix.js');
    await run.showing('node_modules/p7/fix.js');
    await until(async () => (await run.watches()) === 6);
    run.order('rm node_modules/p7/fix.js');
    await run.showing();
    run.stop();
    await until(async () => (await run.watches()) === 0);
  });

  test('new, remade and no longer ignored folders are followed', async () => {
    const run = await watched('mkdir -p build/deep empty/inner', 1000);
    await run.showing();
    run.order('echo x > empty/inner/x');
    await run.showing('empty/inner/x');
    run.order('rm -r empty; mkdir -p empty/inner');
    await run.showing();
    run.order('echo y > empty/inner/y');
    await run.showing('empty/inner/y');
    run.order('echo empty > .gitignore');
    await run.showing('.gitignore');
    run.order('echo z > build/deep/z');
    await run.showing('.gitignore', 'build/deep/z');
  });

  test('polling takes over where there are not enough watches', async () => {
    const run = await watched('true', 1);
    await run.showing();
    expect(await run.watches()).toBe(0);
    run.order('echo b > src/a.txt');
    await run.showing('src/a.txt');
  });
});
