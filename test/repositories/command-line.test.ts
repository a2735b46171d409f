import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinCommand, splitCommand } from '../../src/web/runs/command-line.ts';

test.each([
  ['claude -p -- {task}', ['claude', '-p', '--', '{task}']],
  [`  sh -c 'echo "$1" > a.txt' x "{task}"\n`, ['sh', '-c', 'echo "$1" > a.txt', 'x', '{task}']],
  [String.raw`a\ b "c\"d\n" '' --x='y z'`, ['a b', String.raw`c"d\n`, '', '--x=y z']],
  ['agent \\\n  --flag', ['agent', '--flag']],
  ['', []],
])('%j splits as in a shell', (line, words) => {
  expect(splitCommand(line).words).toEqual(words);
});

test.each([
  ['agent "open', /" quote is not closed/],
  ['agent \\', /backslash/],
  ['agent | tee log', /sh -c/],
  ['agent $HOME', /sh -c/],
  ['KEY=1 agent', /env/],
  ['agent “two words”', /Curly/],
])('%j is refused with its cause', (line, problem) => {
  expect(splitCommand(line).problem).toMatch(problem);
});

test('joined words split into the same words, here and in a real shell', () => {
  const word = fc.string({ unit: fc.constantFrom(...`ab =-'"\\$\`|*~#\n\t“é`), maxLength: 6 });
  const property = fc.property(fc.array(word, { minLength: 1, maxLength: 5 }), (words) => {
    const line = joinCommand(words);
    expect(splitCommand(line).words).toEqual(words);
    const printed = execFileSync('sh', ['-c', `printf '%s\\0' ${line}`], { encoding: 'utf8' });
    expect(printed.split('\0').slice(0, -1)).toEqual(words);
  });
  fc.assert(property, { seed: 11, numRuns: 300 });
});
