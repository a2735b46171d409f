import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/scratch.ts', 'test/support/postgres.ts'],
    setupFiles: ['test/support/watchdog.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
    // Loading the server takes longer than most files' tests, so a worker keeps its modules from file to file.
    isolate: false,
    // Many tests wait for a lease or a timer, and leave their core idle.
    maxWorkers: availableParallelism() + 1,
  },
});
