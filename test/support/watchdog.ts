// Vitest's timeouts need an event loop that turns, and loading a file has none. So a thread watches each file.
import { Worker } from 'node:worker_threads';
import { beforeEach } from 'vitest';

const GRACE_MS = 180_000;
const MAX_TIMEOUTS = 3;

const watcher = new Worker(new URL('./watchdog-thread.js', import.meta.url), {
  workerData: { limitMs: 2 * GRACE_MS },
  execArgv: [],
});
watcher.unref();

let timeouts = 0;

beforeEach(({ task, onTestFailed }) => {
  watcher.postMessage({ test: `${task.file.name} > ${task.name}`, limitMs: task.timeout + GRACE_MS });
  // Tests that share a stuck server would each wait out their own timeout.
  if (timeouts >= MAX_TIMEOUTS) throw new Error(`Not run: ${MAX_TIMEOUTS} tests before it timed out.`);
  onTestFailed(({ task: { result } }) => {
    if (result?.errors?.some(({ message }) => /^(Test|Hook) timed out/.test(message))) timeouts += 1;
  });
});
