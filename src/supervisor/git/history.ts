// Which of the agent's own commits are published. The checkout is deleted afterwards, and the rest go with it.
import type { Commit } from '../../common/supervisor/protocol.ts';
import { AGENT_GIT_DIR, describePaths, git, tryGit } from './git.ts';

interface Tip {
  commit: string;
  name: string;
}

type Env = Record<string, string>;

/**
 * The parents of the last commit. First come HEAD and the run's branch, or else the base. Then comes what the
 * agent set aside on other branches and in stashes, where those do not already hold it.
 */
export async function historyOf(
  { base, branch }: Commit,
  env: Env,
): Promise<{ parents: string[]; notices: string[] }> {
  const [atHead, onBranch, branches, stashes] = await Promise.all([
    listTips(['rev-parse', '--verify', 'HEAD']),
    listTips(['rev-parse', '--verify', `refs/heads/${branch}`]),
    listTips(['for-each-ref', '--format=%(objectname) %(refname:lstrip=2)', 'refs/heads/']),
    listTips(['rev-list', '--walk-reflogs', 'refs/stash', '--']),
  ]);
  const own = await newestAfter(base, [...atHead, ...onBranch], env);
  const all = await newestAfter(base, [...own, ...branches, ...stashes], env);
  const aside = all.filter((tip) => !own.includes(tip));

  const parents = [...(own.length > 0 ? own : [{ commit: base }]), ...aside].map((tip) => tip.commit);
  if (aside.length === 0) return { parents, notices: [] };
  const places = describePaths(aside.map(({ commit, name }) => `${name} (${commit.slice(0, 12)})`));
  return {
    parents,
    notices: [`Work that the agent set aside is in the branch's history, but not in its files: ${places}.`],
  };
}

/** Reads lines of a commit and its branch's name, if any. The agent may have broken its repository. */
async function listTips(args: string[]): Promise<Tip[]> {
  const { output } = await tryGit(args, { env: { GIT_DIR: AGENT_GIT_DIR } });
  return [...output.matchAll(/^([0-9a-f]{40})(?: (.+))?$/gm)].map(([, commit = '', name = 'a stash']) => ({
    commit,
    name,
  }));
}

/** The tips that build on the base, and that no other one holds. Of equal ones, the first. */
async function newestAfter(base: string, tips: Tip[], env: Env): Promise<Tip[]> {
  const later = new Map<string, Tip>();
  for (const tip of tips) {
    if (tip.commit === base || later.has(tip.commit)) continue;
    const descends = await tryGit(['merge-base', '--is-ancestor', base, tip.commit], { env });
    if (descends.ok) later.set(tip.commit, tip);
  }
  if (later.size < 2) return [...later.values()];
  const newest = await git(['merge-base', '--independent', ...later.keys()], { env });
  return [...later.values()].filter((tip) => newest.includes(tip.commit));
}
