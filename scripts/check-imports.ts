// Holds the source to the layout in docs/architecture.md.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

/** The server's folders, lowest first. */
const ROWS = [
  ['platform'],
  ['access'],
  [
    'rooms',
    'attachments',
    'queries',
    'warehouses',
    'repositories',
    'sandboxes',
    'homes',
    'delivery',
    'inbox',
    'models',
    'comments',
  ],
  ['notebooks', 'documents', 'runs'],
  [
    'dashboards',
    'decisions',
    'evidence',
    'links',
    'tools',
    'mcp',
    'assistant',
    'planner',
    'missions',
    'coordination',
    'files',
    'github',
    'schedules',
    'samples',
    'ssh',
    'sso',
    'doctor',
    'operating',
    'administration',
  ],
];

interface Place {
  program: string;
  /** For the server, the folder; undefined at its root. */
  folder: string | undefined;
  isEntry: boolean;
}

function placeOf(path: string): Place {
  const [, program = '', ...rest] = path.split('/');
  const folder = program === 'server' && rest.length > 1 ? rest[0] : undefined;
  return { program, folder, isEntry: rest.length === (folder ? 2 : 1) && rest.at(-1) === 'index.ts' };
}

function rowOf(folder: string | undefined): number {
  return folder === undefined ? ROWS.length : ROWS.findIndex((row) => row.includes(folder));
}

function faultOf(from: Place, to: Place): string | undefined {
  if (to.program === 'common') return undefined;
  if (from.program !== to.program) {
    const startsServer = from.program === 'cli' && to.program === 'server' && to.isEntry && !to.folder;
    return startsServer ? undefined : 'programs share code only through common';
  }
  if (from.folder === to.folder) return undefined;
  if (rowOf(from.folder) < 0 || rowOf(to.folder) < 0) return 'one of these folders has no row in this script';
  if (rowOf(to.folder) > rowOf(from.folder)) return 'it is in a higher row; take a hook instead';
  return to.isEntry ? undefined : 'import another folder through its index.ts';
}

function importsOf(file: string): string[] {
  const specifiers = readFileSync(file, 'utf8').matchAll(/(?:from|import)[ (]'(\.[^']*)'/g);
  return [...specifiers]
    .map(([, specifier = '']) => posix.join(posix.dirname(file), specifier))
    .filter((path) => path.startsWith('src/'));
}

function findCycle(uses: Map<string, Set<string>>, trail: string[]): string[] | undefined {
  for (const next of uses.get(trail.at(-1) ?? '') ?? []) {
    const cycle = trail.includes(next) ? [...trail, next] : findCycle(uses, [...trail, next]);
    if (cycle) return cycle;
  }
  return undefined;
}

const faults: string[] = [];
const uses = new Map<string, Set<string>>();
const files = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((name) =>
  /\.tsx?$/.test(name),
);
for (const file of files.map((name) => posix.join('src', name))) {
  const from = placeOf(file);
  for (const path of importsOf(file)) {
    const to = placeOf(path);
    const fault = faultOf(from, to);
    if (fault) faults.push(`${file} may not import ${path}: ${fault}.`);
    if (to.folder && to.folder !== from.folder)
      uses.set(from.folder ?? 'root', (uses.get(from.folder ?? 'root') ?? new Set()).add(to.folder));
  }
}
const cycle = findCycle(uses, ['root']);
if (cycle) faults.push(`The server's folders import each other in a cycle: ${cycle.join(' > ')}.`);

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
