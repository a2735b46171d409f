// The manual is checked against the program: its commands, options, settings and links.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { NOUNS } from '../../src/cli/nouns.ts';
import { createProgram } from '../../src/cli/program.ts';
import { loadConfig, VARIABLES } from '../../src/server/platform/config.ts';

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

test.each(Object.keys(NOUNS))('%s has help, and is in the manual', async (noun) => {
  const { commands } = await createProgram([noun]);
  expect(commands.find((command) => command.name() === noun).helpInformation()).toContain(`aether ${noun}`);
  expect(read('docs/cli.md')).toContain(`\`${noun}\``);
});

test("the manual's settings are the server's, and so are their defaults", () => {
  const rows = found(read('docs/configuration.md'), /^\| (`AETHER_.*)/gm).map((row) => row.split(' | '));
  expect(rows.flatMap(([names]) => found(names, /`(\w+)`/g)).sort()).toEqual([...VARIABLES].sort());
  const defaults = rows.flatMap(([names, given]) => {
    const [, name, value] = /^`(\w+)` `([^`~]+)`(?: \(.*\))?$/.exec(`${names} ${given}`) ?? [];
    return name ? [[name, value]] : [];
  });
  expect(defaults.length).toBeGreaterThan(20);
  for (const [name, value] of defaults) expect(loadConfig({ [name]: value }), name).toEqual(loadConfig({}));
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
