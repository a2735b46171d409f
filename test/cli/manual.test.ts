// The manual is checked against the program: its commands, options and links.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program.ts';

const ROOT = join(import.meta.dirname, '../..');
const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const manual = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
const pages = ['README.md', 'CHANGELOG.md', ...manual.map((name) => `docs/${name}`)];
const found = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match[1]);

async function faultOf(line: string) {
  const words = line
    .replace(/"[^"]*"|'[^']*'/g, 'TEXT')
    .replace(/ (--|#|\||&&|>|<) .*/, '')
    .replace(/[[\]()]/g, '')
    .split(/ +/);
  let command: Command = await createProgram(words);
  for (const word of words) {
    const next = command.commands.find((verb) => [verb.name(), verb.alias()].includes(word));
    const takesOnlyVerbs = command.commands.length > 0 && command.registeredArguments.length === 0;
    if (!next && takesOnlyVerbs && /^[a-z-]+$/.test(word) && !word.startsWith('-')) return `no ${word}`;
    if (!next) break;
    command = next;
  }
  const known = [command, command.parent].flatMap((one) => one?.options ?? []).map(({ long }) => long);
  const options = words.filter((word) => word.startsWith('--')).map((word) => word.split(/[=:]/)[0]);
  return options.find((option) => ![...known, '--json', '--help', '--version'].includes(option));
}

test('every command and option in the manual exists', async () => {
  const lines = pages.flatMap((page) => found(read(page), /(?:^|`|\$\(|\| |&& )aether ([^`\n]+)/gm));
  expect(lines.length).toBeGreaterThan(200);
  const faults = await Promise.all(lines.map(async (line) => ({ line, fault: await faultOf(line) })));
  expect(faults.filter(({ fault }) => fault)).toEqual([]);
});

test('every link in the manual leads to a file and a heading', () => {
  const anchorsOf = (page: string) =>
    found(read(page), /^#+ (.*)/gm).map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap((page) => {
    const prose = read(page).replace(/```[\s\S]*?```|`[^`\n]*`/g, '');
    return found(prose, /\]\((?!https?:)([^)]+)\)/g).flatMap((link) => {
      const [file, anchor] = link.split('#');
      const target = file ? join(dirname(page), file) : page;
      const isFound = existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
      return isFound ? [] : `${page}: ${link}`;
    });
  });
  expect(broken).toEqual([]);
});
