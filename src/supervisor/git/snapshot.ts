// Reads the checkout through a repository of the supervisor's own. So the agent's HEAD, hooks, filters,
// configuration and index flags decide nothing, and none of them is changed.
import { mkdtempSync, statSync } from 'node:fs';
import { PARTIAL_PREFIX } from '../../common/files/limits.ts';
import { INSIDE } from '../../common/supervisor/layout.ts';
import { createRepository } from './checkout.ts';
import { AGENT_GIT_DIR, type Env, entriesOf, git, inputOf, tryGit } from './git.ts';

export const AGENT_INDEX = `${AGENT_GIT_DIR}/index`;
const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391';
/** In git's raw diff, a plain file of unchanged mode: that mode, its old blob and its one-line path. */
const MODIFIED_FILE = /:(100\d{3}) \1 (\w+) \w+ M\0([^\0\r\n]+)\0/g;

let gitDir: string | undefined;

/** The variables that point git at the supervisor's repository. */
export function ownRepository(): Env {
  if (!gitDir) {
    gitDir = mkdtempSync(`${INSIDE.state}/git-`);
    createRepository(gitDir);
  }
  const excludes = `${AGENT_GIT_DIR}/info/exclude`;
  return {
    GIT_DIR: gitDir,
    GIT_WORK_TREE: INSIDE.checkout,
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'core.excludesFile',
    GIT_CONFIG_VALUE_0: isFile(excludes) ? excludes : '/dev/null',
  };
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    // The agent may have put anything, or nothing, in place of `.git`.
    return false;
  }
}

export interface Snapshot {
  tree: string;
  /** Git's words, if it had to leave out something that is not ignored. */
  skipped: string | null;
}

/** The tree of all that is in the checkout, apart from what is ignored and was not added by force. */
export async function snapshot(base: string): Promise<Snapshot> {
  const env = ownRepository();
  // The index is kept, so a later snapshot reads only the files that have changed since the one before.
  if (!isFile(`${env.GIT_DIR}/index`)) await git(['read-tree', base], { env });
  await followAgentOnIgnoredFiles(env);
  const submodules = await declaredSubmodules(env);
  await followAgentOnSubmodules(submodules, env);
  await openNestedRepositories(submodules, env);
  const unfinishedUploads = `:(exclude,glob)**/${PARTIAL_PREFIX}*`;
  const { ok, complaint } = await tryGit(['add', '--all', '--ignore-errors', unfinishedUploads], { env });
  await restoreUntouched(base, env);
  // For a folder that it cannot read, git only warns.
  const isWhole = ok && !complaint.includes('Permission denied');
  return { tree: await git(['write-tree'], { env }), skipped: isWhole ? null : complaint };
}

/** An ignored file belongs to the work exactly if the agent's index has it. */
async function followAgentOnIgnoredFiles(env: Env): Promise<void> {
  if (!isFile(AGENT_INDEX)) return;
  const listIgnored = ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'];
  const [ours, theirs] = await Promise.all([
    git(listIgnored, { env }),
    tryGit(listIgnored, { env: { ...env, GIT_INDEX_FILE: AGENT_INDEX } }),
  ]);
  if (!theirs.ok || theirs.output === ours) return;

  const wanted = new Set(entriesOf(theirs.output));
  const dropped = entriesOf(ours).filter((path) => !wanted.has(path));
  await git(['update-index', '--force-remove', '-z', '--stdin'], { env, input: inputOf(dropped) });
  const present = new Set(entriesOf(ours));
  await markAsTracked(
    [...wanted].filter((path) => !present.has(path)),
    env,
  );
}

async function declaredSubmodules(env: Env): Promise<string[]> {
  if (!isFile(`${INSIDE.checkout}/.gitmodules`)) return [];
  const { output } = await tryGit(['config', '-z', '--file', '.gitmodules', '--get-regexp', '\\.path$'], {
    env,
  });
  return entriesOf(output).map((entry) => entry.slice(entry.indexOf('\n') + 1));
}

/** A submodule that was not fetched is an empty folder. Only the agent's index says that a merge has moved it. */
async function followAgentOnSubmodules(submodules: string[], env: Env): Promise<void> {
  if (submodules.length === 0 || !isFile(AGENT_INDEX)) return;
  const { output } = await tryGit(['ls-files', '--stage', '-z'], {
    env: { ...env, GIT_INDEX_FILE: AGENT_INDEX },
  });
  const isDeclared = (entry: string): boolean =>
    submodules.includes(/^160000 \w+ 0\t(.+)/s.exec(entry)?.[1] ?? '');
  await setEntries(entriesOf(output).filter(isDeclared), env);
}

/**
 * Git would record a repository inside the checkout as a bare pointer, and its files would be lost. It does
 * look into a folder in which it already tracks something, so each gets a path that is then found missing.
 */
async function openNestedRepositories(submodules: string[], env: Env): Promise<void> {
  const seen = new Set(submodules.map((path) => `${path}/`));
  for (;;) {
    const untracked = entriesOf(await git(['ls-files', '-z', '--others', '--exclude-standard'], { env }));
    const nested = untracked.filter((path) => path.endsWith('/') && !seen.has(path));
    if (nested.length === 0) return;
    for (const folder of nested) seen.add(folder);
    await markAsTracked(
      nested.map((folder) => `${folder}.aether-placeholder`),
      env,
    );
  }
}

/**
 * Many repositories hold files with line endings that their `.gitattributes` forbid. Git converts those as
 * it reads them, and they would appear as the agent's changes.
 */
async function restoreUntouched(base: string, env: Env): Promise<void> {
  const listing = await git(['diff-index', '--cached', '-z', '--diff-filter=M', base], { env });
  const modified = [...listing.matchAll(MODIFIED_FILE)].map(([, mode, blob, path]) => ({ mode, blob, path }));
  if (modified.length === 0) return;
  const input = Buffer.from(modified.map(({ path }) => `./${path}\n`).join(''), 'latin1');
  const { output } = await tryGit(['hash-object', '--no-filters', '--stdin-paths'], { env, input });
  const asOnDisk = output.split('\n');
  const untouched = modified.filter(({ blob }, index) => blob === asOnDisk[index]);
  await setEntries(
    untouched.map(({ mode, blob, path }) => `${mode} ${blob}\t${path}`),
    env,
  );
}

/** `git add --all` then reads each of these paths, or drops it if it is not there. */
function markAsTracked(paths: string[], env: Env): Promise<void> {
  return setEntries(
    paths.map((path) => `100644 ${EMPTY_BLOB}\t${path}`),
    env,
  );
}

async function setEntries(entries: string[], env: Env): Promise<void> {
  if (entries.length === 0) return;
  await git(['update-index', '--add', '--replace', '-z', '--index-info'], { env, input: inputOf(entries) });
}
