import { defineConfig } from '@playwright/test';
import { findProgram } from './scripts/system-programs.js';

export default defineConfig({
  testDir: 'test/browser',
  outputDir: 'test-results/browser',
  globalSetup: './test/support/postgres.ts',
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  reporter: 'list',
  use: {
    viewport: { width: 1280, height: 800 },
    actionTimeout: 15_000,
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: findProgram('chromium'), args: ['--disable-gpu', '--disable-quic'] },
  },
});
