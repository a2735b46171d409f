// Searching a commit. Git is stopped once enough is found, so the cost follows the answer.
import { AetherError, hasCode } from '../../common/errors.ts';
import type { MatchingLine } from '../../common/operations/workspaces.ts';
import { startGit } from './git.ts';
import type { Repository } from './repository.ts';

const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';
const LONGEST_RECORD = 5000;
const LINE_START = /^.{0,300}/su;
const MATCH = /^\w{40}:([^\0]+)\0(\d+)\0(.*)$/s;
const SECONDS = 20;
const MOST_ALTERNATIVES = 100;

interface Found<Item> {
  items: Item[];
  more: boolean;
}

export async function findPaths(
  repository: Repository,
  commit: string,
  { glob, limit }: { glob: string; limit: number },
  signal: AbortSignal,
): Promise<Found<{ path: string }>> {
  const args = ['diff-tree', '-r', '-z', '--name-only', EMPTY_TREE, commit, '--', ...pathspecsOf(glob)];
  const { items, more } = await firstRecords(repository, args, { separator: '\0', limit, signal });
  return { items: items.map((path) => ({ path })), more };
}

export async function findLines(
  repository: Repository,
  commit: string,
  wanted: { text: string; regex?: boolean | undefined; glob?: string | undefined; limit: number },
  signal: AbortSignal,
): Promise<Found<MatchingLine>> {
  const { text, regex, glob, limit } = wanted;
  const options = ['-n', '-z', '-I', regex ? '-E' : '-F', ...(/\p{Lu}/u.test(text) ? [] : ['-i'])];
  const args = ['grep', ...options, '-e', text, commit, '--', ...(glob ? pathspecsOf(glob) : [])];
  const { items, more } = await firstRecords(repository, args, { separator: '\n', limit, signal });
  const lines = items.flatMap((record) => {
    const [, path, line, rest = ''] = MATCH.exec(record) ?? [];
    return path ? { path, line: Number(line), text: LINE_START.exec(rest.trimEnd())?.[0] ?? '' } : [];
  });
  return { items: lines, more };
}

/** As in .gitignore: a glob with no slash matches at any depth, and a folder stands for all inside it. */
function pathspecsOf(glob: string): string[] {
  return alternativesOf(glob).flatMap((alternative) => {
    const bare = alternative.replace(/\/$/, '');
    const pattern = bare.includes('/') ? bare.replace(/^\.?\//, '') : `**/${bare}`;
    return [`:(glob,icase)${pattern}`, `:(glob,icase)${pattern}/**`];
  });
}

/** Git takes the braces of `*.{ts,js}` as letters, and would find nothing. */
function alternativesOf(glob: string): string[] {
  let alternatives = [''];
  for (const [index, part] of glob.split(/\{([^{},]*,[^{}]*)\}/).entries()) {
    const endings = index % 2 === 0 ? [part] : part.split(',');
    alternatives = alternatives.flatMap((start) => endings.map((ending) => start + ending));
    if (alternatives.length > MOST_ALTERNATIVES)
      throw new AetherError(
        'invalid_input',
        `The braces of a glob may give ${MOST_ALTERNATIVES} alternatives at most.`,
      );
  }
  return alternatives;
}

async function firstRecords(
  repository: Repository,
  args: string[],
  { separator, limit, signal }: { separator: string; limit: number; signal: AbortSignal },
): Promise<Found<string>> {
  const deadline = AbortSignal.timeout(SECONDS * 1000);
  const options = { signal: AbortSignal.any([signal, deadline]), alsoFine: 1, env: { LC_ALL: 'C.UTF-8' } };
  const running = startGit(repository.dir, args, options);
  const records: string[] = [];
  let unfinished = '';
  running.output.setEncoding('utf8').on('data', (text: string) => {
    if (records.length > limit) return;
    const pieces = (unfinished + text).split(separator).map((piece) => piece.slice(0, LONGEST_RECORD));
    unfinished = pieces.pop() as string;
    records.push(...pieces);
    if (records.length > limit) running.stop();
  });
  await running.finished.catch((cause: unknown) => {
    if (records.length > limit) return;
    if (deadline.aborted)
      throw new AetherError('too_large', `The search took more than ${SECONDS} seconds.`, {
        remedy: 'Narrow it with a glob.',
      });
    if (!hasCode(cause, 'git_failed')) throw cause;
    const fault = (cause as AetherError).message.replaceAll(repository.dir, '.').replace(/^fatal: /, '');
    throw new AetherError('invalid_input', `Git cannot search for that: ${fault}`, { cause });
  });
  return { items: records.slice(0, limit), more: records.length > limit };
}
