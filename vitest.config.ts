import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** These load database engines, and a process that holds much memory is slow to start each child. */
const WITH_ENGINES = ['test/{queries,warehouses,bad-input}/*.test.ts'];
const LONGEST = /registry\/walk|sandboxes\/(runtime|docker)|chaos|runs\/(recovery|runs)\.|homes\/saving/;

/** So that no core is left to finish a long file alone. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => (LONGEST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

const shared = {
  setupFiles: ['test/support/each-file.ts'],
  testTimeout: 60_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 30_000, interval: 80 } },
  // Loading the server takes longer than most files' tests, so a worker keeps its modules from file to file.
  isolate: false,
};

export default defineConfig({
  test: {
    globalSetup: ['test/support/scratch.ts', 'test/support/postgres.ts'],
    // Many tests wait for a lease or a timer, and leave their core idle.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: LongestFirst },
    projects: [
      { test: { ...shared, name: 'core', include: ['test/**/*.test.ts'], exclude: WITH_ENGINES } },
      { test: { ...shared, name: 'engines', include: WITH_ENGINES } },
    ],
  },
});
