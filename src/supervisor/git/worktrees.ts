// The further working trees that an agent made with `git worktree add`. They go when the checkout does.
import { existsSync } from 'node:fs';
import { INSIDE } from '../../common/supervisor/layout.ts';
import { describePaths, type Env, git, tryGit } from './git.ts';
import { askAgentRepository, type Tip } from './tips.ts';

const WORKTREE = /\0\0worktree ([^\0]+)\0HEAD ([0-9a-f]{40})/g;

/** Gives each one's last commit, after committing what was left in it. */
export async function saveWorktrees(env: Env): Promise<{ tips: Tip[]; notices: string[] }> {
  const listing = await askAgentRepository(['worktree', 'list', '--porcelain', '-z']);
  const tips: Tip[] = [];
  const unread: string[] = [];
  for (const [, path = '', head = ''] of listing.matchAll(WORKTREE)) {
    const folder = Buffer.from(path, 'latin1').toString();
    // The sandbox that commits has no home, and the home outlasts the run.
    const isGone = !existsSync(folder) && !folder.startsWith(`${INSIDE.home}/`);
    const saved = isGone ? head : await commitFolder(folder, head, env);
    if (!saved) unread.push(path);
    tips.push({ commit: saved ?? head, name: `the worktree ${path}` });
  }
  if (unread.length === 0) return { tips, notices: [] };
  const notice = `What was not committed in these worktrees is not published: ${describePaths(unread)}.`;
  return { tips, notices: [`${notice} Files in the home stay there.`] };
}

/** Null if the folder cannot be read. */
async function commitFolder(folder: string, head: string, outer: Env): Promise<string | null> {
  if (!existsSync(folder)) return null;
  const env = { ...outer, GIT_WORK_TREE: folder, GIT_INDEX_FILE: `${outer.GIT_DIR}/worktree-index` };
  for (const step of [
    ['read-tree', head],
    ['add', '--all'],
  ]) {
    if (!(await tryGit(['-C', folder, ...step], { env })).ok) return null;
  }
  const tree = await git(['write-tree'], { env });
  if (tree === (await git(['rev-parse', `${head}^{tree}`], { env }))) return head;
  return git(['commit-tree', tree, '-p', head], { env, input: `wip: the worktree ${folder}\n` });
}
