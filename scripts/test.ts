// Runs every test, then lists what was skipped and why. Under CI=true a skipped test is a failure.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import type { JSONReport, JSONReportSuite } from '@playwright/test/reporter';
import type { JsonTestResults } from 'vitest/reporters';
import { findProgram } from './system-programs.js';

interface Outcome {
  ok: boolean;
  passed: number;
  failed: number;
  /** For each skipped test, its suite and the reason. */
  skipped: string[];
}

const CRASHED: Outcome = { ok: false, passed: 0, failed: 1, skipped: [] };

function run<Report>(args: string[], reportFile: string): { ok: boolean; report: Report | undefined } {
  rmSync(reportFile, { force: true });
  const env = { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: reportFile };
  const ok = spawnSync('npx', args, { stdio: 'inherit', env }).status === 0;
  return { ok, report: existsSync(reportFile) ? JSON.parse(readFileSync(reportFile, 'utf8')) : undefined };
}

function runVitest(): Outcome {
  const file = 'test-results/vitest.json';
  const { ok, report } = run<JsonTestResults>(
    ['vitest', 'run', '--reporter=default', '--reporter=json', `--outputFile=${file}`],
    file,
  );
  if (!report) return CRASHED;
  const skipped = report.testResults
    .flatMap((suite) => suite.assertionResults)
    .filter((test) => test.status !== 'passed' && test.status !== 'failed')
    .map((test) => test.ancestorTitles.join(' > ') || test.title);
  return { ok, passed: report.numPassedTests, failed: report.numFailedTests, skipped };
}

function runPlaywright(): Outcome {
  if (!findProgram('chromium'))
    return { ok: true, passed: 0, failed: 0, skipped: ['Browser tests (chromium not installed)'] };
  const { ok, report } = run<JSONReport>(
    ['playwright', 'test', '--reporter=list,json'],
    'test-results/playwright.json',
  );
  if (!report) return CRASHED;
  return {
    ok,
    passed: report.stats.expected,
    failed: report.stats.unexpected,
    skipped: report.suites.flatMap(skippedIn),
  };
}

function skippedIn(suite: JSONReportSuite): string[] {
  const own = suite.specs
    .flatMap((spec) => spec.tests)
    .filter((test) => test.status === 'skipped')
    .map((test) => `${suite.title} (${test.annotations.find(({ type }) => type === 'skip')?.description})`);
  return [...own, ...(suite.suites ?? []).flatMap(skippedIn)];
}

const outcomes = [runVitest(), runPlaywright()];
const total = (key: 'passed' | 'failed'): number => outcomes.reduce((sum, outcome) => sum + outcome[key], 0);
const skipped = outcomes.flatMap((outcome) => outcome.skipped);
// Debian has no S3 server, so a machine without micromamba cannot get one.
const required = skipped.filter((suite) => !suite.endsWith('(minio not installed)'));
const skipsFail = required.length > 0 && process.env.CI === 'true';

for (const suite of new Set(skipped)) console.log(`Skipped: ${suite}`);
if (skipsFail) console.log('Under CI=true, every suite must run.');
console.log(`\n${total('passed')} passed, ${total('failed')} failed, ${skipped.length} skipped`);
process.exitCode = skipsFail || outcomes.some((outcome) => !outcome.ok) ? 1 : 0;
