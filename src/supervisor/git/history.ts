// Which of the agent's own commits are published. The checkout is deleted afterwards, and the rest go with it.
import type { Commit } from '../../common/supervisor/protocol.ts';
import { describePaths, type Env, git, tryGit } from './git.ts';
import { headTips, listTips, mergeBase, mergingTips, type Tip } from './tips.ts';
import { saveWorktrees } from './worktrees.ts';

/** `start` is what the published commit must go on from. */
type Lineage = Commit & { start: string };

/**
 * The parents of the last commit. First come HEAD and the run's branch if they build on the start, or else the
 * start itself. Then comes every other commit that the agent made and those do not hold.
 */
export async function historyOf(
  lineage: Lineage,
  env: Env,
): Promise<{ parents: string[]; notices: string[] }> {
  const { base, start, branch, offered } = lineage;
  const [atHead, onBranch, branches, stashes, worktrees] = await Promise.all([
    headTips(),
    listTips(['rev-parse', '--verify', `refs/heads/${branch}`], branch),
    listTips(['for-each-ref', '--format=%(objectname) %(refname:lstrip=2)', 'refs/heads/'], 'a branch'),
    listTips(['rev-list', '--walk-reflogs', 'refs/stash', '--'], 'a stash'),
    saveWorktrees(env),
  ]);
  const own = await newestBeyond([start], [...atHead, ...onBranch], env);
  const building = await holding(start, own, env);
  const strays = own.filter((tip) => !building.includes(tip));
  const first = [...(building.length > 0 ? commitsOf(building) : [start]), ...commitsOf(strays)];
  const inFiles = [...first, ...commitsOf(await newestBeyond(first, mergingTips(), env))];

  const known = offered ? [...inFiles, offered] : inFiles;
  const aside: Tip[] = [];
  for (const tip of await newestBeyond(known, [...branches, ...stashes, ...worktrees.tips], env)) {
    aside.push(await withoutNewerBase(tip, inFiles, lineage, env));
  }

  const onBase = await holding(base, strays, env);
  const unrelated = strays.filter((tip) => !onBase.includes(tip));
  const notices = [
    unrelated.length > 0 &&
      `Commits of the agent do not build on the base, and were joined to the branch's history: ${describe(unrelated)}.`,
    aside.length > 0 &&
      `Work that the agent set aside is in the branch's history, but not in its files: ${describe(aside)}.`,
  ].filter((notice) => notice !== false);
  return { parents: [...inFiles, ...commitsOf(aside)], notices: [...notices, ...worktrees.notices] };
}

/** The tips that neither the known commits nor another tip holds. Of equal ones, the first. */
async function newestBeyond(known: string[], tips: Tip[], env: Env): Promise<Tip[]> {
  const later = new Map<string, Tip>();
  for (const tip of tips) {
    if (known.includes(tip.commit) || later.has(tip.commit)) continue;
    const { ok, output } = await tryGit(['rev-list', '--max-count=1', tip.commit, '--not', ...known], {
      env,
    });
    if (ok && output === tip.commit) later.set(tip.commit, tip);
  }
  if (later.size < 2) return [...later.values()];
  const newest = await git(['merge-base', '--independent', ...later.keys()], { env });
  return [...later.values()].filter((tip) => newest.includes(tip.commit));
}

async function holding(commit: string, tips: Tip[], env: Env): Promise<Tip[]> {
  const shared = await Promise.all(tips.map((tip) => mergeBase(commit, [tip.commit], env)));
  return tips.filter((_, index) => shared[index] === commit);
}

/**
 * With a newer base in its history but not in its files, the branch would undo that base's changes when merged.
 * So work that was set aside on top of one is kept as a single commit of its files.
 */
async function withoutNewerBase(
  tip: Tip,
  inFiles: string[],
  { start, offered }: Lineage,
  env: Env,
): Promise<Tip> {
  if (!offered) return tip;
  const [without, withTip] = await Promise.all([
    mergeBase(offered, inFiles, env),
    mergeBase(offered, [...inFiles, tip.commit], env),
  ]);
  if (without === withTip) return tip;
  const input = Buffer.from(`Set aside: ${tip.name}\n`, 'latin1');
  return { ...tip, commit: await git(['commit-tree', `${tip.commit}^{tree}`, '-p', start], { env, input }) };
}

function commitsOf(tips: Tip[]): string[] {
  return tips.map((tip) => tip.commit);
}

function describe(tips: Tip[]): string {
  return describePaths(tips.map(({ commit, name }) => `${name} (${commit.slice(0, 12)})`));
}
