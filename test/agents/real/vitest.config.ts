import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/agents/real/*.real.ts'],
    globalSetup: ['test/agents/real/install.ts'],
    testTimeout: 180_000,
    hookTimeout: 180_000,
    reporters: ['verbose'],
  },
});
