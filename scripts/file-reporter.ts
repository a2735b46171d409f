// Writes a JSON line for each test file as it is planned and as it ends, so a run that is cut off still has a report.
import { appendFileSync } from 'node:fs';
import { relative } from 'node:path';
import type { Reporter, TestCase, TestModule, TestSpecification } from 'vitest/node';

export interface FileReport {
  /** From the project's root. Empty for errors that belong to no file. */
  file: string;
  ok: boolean;
  passed: number;
  failed: number;
  /** For each skipped test, its suite and the reason. */
  skipped: string[];
}

export default class FileReporter implements Reporter {
  onTestRunStart(planned: readonly TestSpecification[]): void {
    for (const { moduleId } of planned) write(failure(moduleId));
  }

  onTestModuleEnd(module: TestModule): void {
    const inState = (state: 'passed' | 'failed' | 'skipped' | 'pending'): TestCase[] => [
      ...module.children.allTests(state),
    ];
    const ok = module.ok() && ['passed', 'skipped'].includes(module.state());
    if (inState('pending').length > 0) return;
    write({
      file: relative('.', module.moduleId),
      ok,
      passed: inState('passed').length,
      failed: Math.max(inState('failed').length, ok ? 0 : 1),
      skipped: ok
        ? inState('skipped').map(({ parent, name }) => (parent.type === 'suite' ? parent.fullName : name))
        : [],
    });
  }

  onTestRunEnd(_: readonly TestModule[], errors: readonly Record<string, unknown>[]): void {
    for (const { VITEST_TEST_PATH: path, message } of errors) {
      // A worker that died has left its file unfinished, which is reported already.
      if (!String(message).startsWith('[vitest-pool]')) write(failure(typeof path === 'string' ? path : '.'));
    }
  }
}

function failure(path: string): FileReport {
  return { file: relative('.', path), ok: false, passed: 0, failed: 1, skipped: [] };
}

function write(report: FileReport): void {
  appendFileSync(process.env.TEST_REPORT_FILE as string, `${JSON.stringify(report)}\n`);
}
