import { availableParallelism } from 'node:os';
import { defineConfig } from '@playwright/test';
import { findProgram } from './scripts/system-programs.js';

const TOUCH_TESTS = 'touch.spec.ts';
/** The tag of tests that need what only the whole browser has, such as notifications. */
const WHOLE_BROWSER = /@whole-browser/;

const phone = (height: number) => ({ hasTouch: true, isMobile: true, viewport: { width: 412, height } });
const launching = (executablePath?: string) => ({
  launchOptions: { executablePath, args: ['--disable-gpu', '--disable-quic'] },
});

export default defineConfig({
  testDir: 'test/browser',
  outputDir: 'test-results/browser',
  globalSetup: ['./test/support/scratch.ts', './test/support/postgres.ts'],
  workers: availableParallelism(),
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  reporter: 'list',
  projects: [
    { name: 'desktop', testIgnore: TOUCH_TESTS, grepInvert: WHOLE_BROWSER },
    { name: 'whole-browser', grep: WHOLE_BROWSER, use: launching(findProgram('chromium')) },
    { name: 'phone', testMatch: TOUCH_TESTS, use: phone(839) },
    // What an on-screen keyboard leaves of it.
    { name: 'phone-keyboard', testMatch: TOUCH_TESTS, use: phone(480) },
  ],
  use: {
    viewport: { width: 1280, height: 800 },
    actionTimeout: 15_000,
    screenshot: 'only-on-failure',
    // The same engine without a window's worth of processes for each page, which takes a third less time.
    ...launching(findProgram('chromium-headless') ?? findProgram('chromium')),
  },
});
