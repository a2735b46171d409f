// Runs every test, then lists what was skipped and why. Under CI=true a skipped test is a failure, and a few files
// that fail get one more run: if they then pass, they are listed as flaky.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import type { JSONReport, JSONReportSuite } from '@playwright/test/reporter';
import { CONDA_SETS } from './conda.js';
import type { FileReport } from './file-reporter.ts';
import { findProgram } from './system-programs.js';

/** Runs the given files, or with none given all, and reports on each. */
type Runner = (files: string[]) => FileReport[];

const IS_CI = process.env.CI === 'true';
const MAX_RERUN_FILES = 4;
const RUNNER_LIMIT_MS = 45 * 60_000;
const REPORT_FILE = 'test-results/report.json';
const CRASHED: FileReport = { file: '', ok: false, passed: 0, failed: 1, skipped: [] };

function run(program: string, args: string[]): string | undefined {
  mkdirSync('test-results', { recursive: true });
  rmSync(REPORT_FILE, { force: true });
  spawnSync(`node_modules/.bin/${program}`, args, {
    stdio: 'inherit',
    env: { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: REPORT_FILE, TEST_REPORT_FILE: REPORT_FILE },
    timeout: RUNNER_LIMIT_MS,
    killSignal: 'SIGKILL',
  });
  return existsSync(REPORT_FILE) ? readFileSync(REPORT_FILE, 'utf8') : undefined;
}

function runVitest(files: string[]): FileReport[] {
  const lines = run('vitest', [
    'run',
    '--reporter=default',
    '--reporter=./scripts/file-reporter.ts',
    ...files,
  ]);
  if (!lines) return [CRASHED];
  const reports = lines
    .trimEnd()
    .split('\n')
    .map((line): FileReport => JSON.parse(line));
  return [...new Map(reports.map((report) => [report.file, report])).values()];
}

function runPlaywright(files: string[]): FileReport[] {
  if (!findProgram('chromium'))
    return [
      { file: '', ok: true, passed: 0, failed: 0, skipped: ['Browser tests (chromium not installed)'] },
    ];
  const text = run('playwright', ['test', '--reporter=list,json', ...files]);
  if (!text) return [CRASHED];
  const { suites, errors }: JSONReport = JSON.parse(text);
  return [...suites.map(reportOf), ...errors.map(() => CRASHED)];
}

function reportOf(file: JSONReportSuite): FileReport {
  const tests = suitesIn(file).flatMap(({ title, specs }) =>
    specs.flatMap((spec) => spec.tests.map((test) => ({ ...test, title }))),
  );
  const failed = tests.filter(({ status }) => status === 'unexpected').length;
  return {
    file: `test/browser/${file.file}`,
    ok: failed === 0,
    passed: tests.filter(({ status }) => status === 'expected').length,
    failed,
    skipped: tests
      .filter(({ status }) => status === 'skipped' && failed === 0)
      .map(
        ({ title, annotations }) =>
          `${title} (${annotations.find(({ type }) => type === 'skip')?.description})`,
      ),
  };
}

function suitesIn(suite: JSONReportSuite): JSONReportSuite[] {
  return [suite, ...(suite.suites ?? []).flatMap(suitesIn)];
}

function runWithSecondTry(runner: Runner): { reports: FileReport[]; flaky: string[] } {
  const first = runner([]);
  const failing = first.filter(({ ok }) => !ok).map(({ file }) => file);
  if (!IS_CI || failing.length === 0 || failing.length > MAX_RERUN_FILES || failing.includes(''))
    return { reports: first, flaky: [] };
  const second = runner(failing);
  return {
    reports: [...first.filter(({ ok }) => ok), ...second],
    flaky: second.filter(({ ok }) => ok).map(({ file }) => file),
  };
}

const outcomes = [runVitest, runPlaywright].map(runWithSecondTry);
const reports = outcomes.flatMap((outcome) => outcome.reports);
const failing = reports.filter(({ ok }) => !ok);
const total = (key: 'passed' | 'failed'): number => reports.reduce((sum, report) => sum + report[key], 0);
const skipped = reports.flatMap((report) => report.skipped);
// A machine without micromamba cannot get the programs that Debian lacks.
const isOptional = (suite: string): boolean =>
  Object.keys(CONDA_SETS).some((set) => suite.endsWith(`${set} not installed)`));
const required = skipped.filter((suite) => !isOptional(suite));
const skipsFail = required.length > 0 && IS_CI;

for (const suite of new Set(skipped)) console.log(`Skipped: ${suite}`);
for (const file of outcomes.flatMap(({ flaky }) => flaky)) console.log(`Flaky: ${file}`);
for (const { file } of failing) console.log(`Failed: ${file || 'something outside the test files'}`);
if (skipsFail) console.log('Under CI=true, every suite must run.');
console.log(`\n${total('passed')} passed, ${total('failed')} failed, ${skipped.length} skipped`);
process.exitCode = skipsFail || failing.length > 0 ? 1 : 0;
