import { defineConfig } from '@playwright/test';
import { findProgram } from './scripts/system-programs.js';

const TOUCH_TESTS = 'touch.spec.ts';
const phone = (height: number) => ({ hasTouch: true, isMobile: true, viewport: { width: 412, height } });

export default defineConfig({
  testDir: 'test/browser',
  outputDir: 'test-results/browser',
  globalSetup: './test/support/postgres.ts',
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  reporter: 'list',
  projects: [
    { name: 'desktop', testIgnore: TOUCH_TESTS },
    { name: 'phone', testMatch: TOUCH_TESTS, use: phone(839) },
    // What an on-screen keyboard leaves of it.
    { name: 'phone-keyboard', testMatch: TOUCH_TESTS, use: phone(480) },
  ],
  use: {
    viewport: { width: 1280, height: 800 },
    actionTimeout: 15_000,
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: findProgram('chromium'), args: ['--disable-gpu', '--disable-quic'] },
  },
});
