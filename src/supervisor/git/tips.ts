// Where the agent's repository stands. It may have broken it, and then there is simply less to find.
import { readFileSync } from 'node:fs';
import { type Baseline, baseOf } from '../../common/runs/baseline.ts';
import { AGENT_GIT_DIR, type Env, tryGit } from './git.ts';
import { isFile, ownRepository } from './snapshot.ts';

export interface Tip {
  commit: string;
  name: string;
}

export async function askAgentRepository(args: string[]): Promise<string> {
  return (await tryGit(args, { env: { GIT_DIR: AGENT_GIT_DIR } })).output;
}

/** Reads lines of a commit and, if it has one, its name. */
export async function listTips(args: string[], otherwise: string): Promise<Tip[]> {
  return tipsIn(await askAgentRepository(args), otherwise);
}

export function headTips(): Promise<Tip[]> {
  return listTips(['rev-parse', '--verify', 'HEAD'], 'HEAD');
}

/** What a merge that has not been committed is bringing in. The files have it already. */
export function mergingTips(): Tip[] {
  const file = `${AGENT_GIT_DIR}/MERGE_HEAD`;
  return isFile(file) ? tipsIn(readFileSync(file, 'latin1'), 'a merge') : [];
}

export async function mergeBase(commit: string, others: string[], env: Env): Promise<string | null> {
  const { ok, output } = await tryGit(['merge-base', commit, ...others], { env });
  return ok ? output : null;
}

/** What the checkout's files are to be compared with. */
export async function currentBase(baseline: Baseline): Promise<string> {
  if (!baseline.offered) return baseline.base;
  const env = { ...ownRepository(), GIT_ALTERNATE_OBJECT_DIRECTORIES: `${AGENT_GIT_DIR}/objects` };
  const tips = [...(await headTips()), ...mergingTips()].map((tip) => tip.commit);
  return baseOf(baseline, tips, (commit, others) => mergeBase(commit, others, env));
}

function tipsIn(listing: string, otherwise: string): Tip[] {
  const lines = [...listing.matchAll(/^([0-9a-f]{40})(?: (.+))?$/gm)];
  return lines.map(([, commit = '', name = otherwise]) => ({ commit, name }));
}
