// Stands for an installed server: runs one agent in a sandbox, prints what it printed, and removes it.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { newId } from '../../src/common/ids.ts';
import { BubblewrapRuntime } from '../../src/server/sandboxes/bubblewrap/runtime.ts';
import { Supervisor } from '../../src/server/sandboxes/supervisor.ts';

const [dataDir, script] = process.argv.slice(2);
const runtime = new BubblewrapRuntime({ dataDir, distDir: import.meta.dirname });
const id = newId();
const objectsDir = join(dataDir, 'objects');
mkdirSync(objectsDir);
await runtime.start({ id, objectsDir, homeOf: 'owner', outbound: false });
try {
  const supervisor = new Supervisor(runtime, id);
  const signal = AbortSignal.timeout(50_000);
  const size = { cols: 80, rows: 24 };
  await supervisor.ask(
    'start',
    { command: ['sh', '-c', script], task: '', stdin: null, env: {}, size, scrollback: 0 },
    signal,
  );
  await supervisor.ask('wait', {}, signal);
  process.stdout.write((await supervisor.read('recording', { format: 'text' }, 10_000, signal)).bytes);
} finally {
  await runtime.remove(id);
}
console.log(`left: ${(await runtime.list()).length}`);
