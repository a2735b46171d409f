// Runs before each test file.
import { afterAll, beforeEach, vi } from 'vitest';
import { watch } from './watcher.ts';

const GRACE_MS = 180_000;
const MAX_TIMEOUTS = 3;

watch('the loading of a test file', 2 * GRACE_MS);

let timeouts = 0;

beforeEach(({ task, onTestFailed }) => {
  watch(`${task.file.name} > ${task.name}`, task.timeout + GRACE_MS);
  // Tests that share a stuck server would each wait out their own timeout.
  if (timeouts >= MAX_TIMEOUTS) throw new Error(`Not run: ${MAX_TIMEOUTS} tests before it timed out.`);
  onTestFailed(({ task: { result } }) => {
    if (result?.errors?.some(({ message }) => /^(Test|Hook) timed out/.test(message))) timeouts += 1;
  });
});

// The worker goes on to another file.
afterAll(() => {
  vi.unstubAllEnvs().unstubAllGlobals().useRealTimers();
});
