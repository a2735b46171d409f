// A task as a title, a branch name and an argument.
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandFor } from '../../src/common/agents/command-line.ts';
import { newId } from '../../src/common/ids.ts';
import { name } from '../../src/common/operations/fields.ts';
import { isBranchName } from '../../src/common/repositories/refs.ts';
import { branchOf, titleOf } from '../../src/server/runs/names.ts';

test.each([
  ['Fix the café login\n\nDetails', 'Fix the café login', 'aether/fix-the-cafe-login-abc123'],
  ['修复登录问题', '修复登录问题', 'aether/run-abc123'],
  ['[BUG] a..b @{x}.lock', '[BUG] a..b @{x}.lock', 'aether/bug-a-b-x-lock-abc123'],
  ['x'.repeat(300), `${'x'.repeat(199)}…`, `aether/${'x'.repeat(32)}-abc123`],
  [
    '\r\n  Round the totals of every invoice to cents',
    'Round the totals of every invoice to cents',
    'aether/round-the-totals-of-every-abc123',
  ],
])('the task %j has a title and a short branch', (task, title, branch) => {
  expect(titleOf(task)).toBe(title);
  expect(branchOf(title, '000abc123')).toBe(branch);
});

test('any task gives a valid title and branch', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 400, size: 'max' }), (task) => {
      const title = titleOf(task);
      expect(name.parse(title)).toBe(title);
      expect(title.isWellFormed()).toBe(true);
      expect(isBranchName(branchOf(title, newId()))).toBe(true);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test.each([
  [['agent', '-p', '{task}'], '- [ ] fix login', ['agent', '-p', ' - [ ] fix login']],
  [['agent', '--', '{task}'], '--help', ['agent', '--', '--help']],
  [['agent', '--prompt={task}'], '--help', ['agent', '--prompt=--help']],
  [['sh', '-c', 'agent "$1"', 'sh', '{task}'], '--help', ['sh', '-c', 'agent "$1"', 'sh', '--help']],
  [['agent', '{task}', '{taskFile}'], '$& {taskFile}', ['agent', '$& {taskFile}', '/aether/state/task.md']],
])('%j with the task %j', (template, task, command) => {
  expect(commandFor(template, task, 'headless').command).toEqual(command);
});

test.each([
  'printf %s {task}',
  'printf %s "{task}"',
  "printf %s '{task}'",
  `: "it's" \\' '\\' "\\""; printf %s {task}`,
])('in the script %s the task stays text', (script) => {
  const task = `it's "$(echo ran)" \`echo ran\`; echo ran *\n\\`;
  const { command, env } = commandFor(['env', 'sh', '-ec', script], task, 'headless');
  expect(execFileSync('/usr/bin/env', command, { env, encoding: 'utf8' })).toBe(task);
});

test('a headless command that does not name the task reads it, and one that does reads nothing', () => {
  expect(commandFor(['agent'], 'task', 'headless').stdin).toBe('/aether/state/task.md');
  expect(commandFor(['agent', '{task}'], 'task', 'headless').stdin).toBe('/dev/null');
  expect(commandFor(['agent'], 'task', 'interactive').stdin).toBeNull();
});
