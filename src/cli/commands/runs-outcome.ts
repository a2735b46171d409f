// Waiting for a run, saying how it ended, and fetching its work.
import type { Command } from 'commander';
import { AetherError } from '../../common/errors.ts';
import type { Run } from '../../common/operations/runs.ts';
import { gitPathOf } from '../../common/repositories/refs.ts';
import { isLive } from '../../common/runs/states.ts';
import { countOf } from '../../common/words.ts';
import type { Connection } from '../connection.ts';
import { LocalGit } from '../local-git.ts';
import { print, printAnswer, printable, say, wantsJson } from '../output.ts';
import { pollUntil } from '../polling.ts';
import { stepTeller } from './runs-steps.ts';

/** What a command on one run works with. */
export interface Target extends Connection {
  id: string;
  command: Command;
}

export const tellSteps = stepTeller();

export function untilSettled({ api, id }: Pick<Target, 'api' | 'id'>): Promise<Run> {
  const isSettled = ({ state }: Run): boolean => state === 'needs-attention' || !isLive(state);
  return follow({ api, id }, isSettled);
}

/** Tells of the run's launch while it waits. */
export function follow(
  { api, id }: Pick<Target, 'api' | 'id'>,
  isAwaited: (run: Run) => boolean,
): Promise<Run> {
  return pollUntil(
    () => api.runs.get({ id }),
    (run) => {
      tellSteps(run);
      return isAwaited(run);
    },
  );
}

export function report(command: Command, run: Run): void {
  describe(run);
  if (wantsJson(command)) printAnswer(command, run);
  else print(run.state);
  if (run.unpublished) process.exitCode = 1;
}

export function describe({ id, problem, notices, commit, stats, branch, baseCommit }: Run): void {
  const lines = [problem?.message, problem?.remedy, ...notices];
  if (commit === baseCommit) lines.push('The run changed nothing.');
  else if (commit && stats) {
    const files = countOf(stats.files, 'file');
    lines.push(
      `${branch}: ${files} changed, +${stats.additions} -${stats.deletions}`,
      `Next: aether pull ${id}`,
    );
  }
  for (const line of lines) if (line) say(printable(line));
}

export async function pull({ api, id, command, ...login }: Target): Promise<void> {
  const clone = new LocalGit(process.cwd());
  await clone.check("Run this inside your clone of the workspace's repository.");
  const run = await api.runs.get({ id });
  if (!run.commit) throw nothingPublished(run);
  const ref = `refs/heads/${run.branch}`;
  if ((await clone.ask('merge-base', '--is-ancestor', run.commit, ref)) === undefined) {
    const failure = new AetherError('git_failed', `Git could not fetch ${run.branch}.`, {
      remedy: 'If you have a different branch of that name, rename it first.',
    });
    const source = login.url + gitPathOf(run.workspace.id);
    await clone.transfer(
      login,
      ['fetch', '--no-tags', '--no-recurse-submodules', source, `${ref}:${ref}`],
      failure,
    );
  }
  say(`This clone has ${run.branch}. To review it: git diff ${run.baseCommit.slice(0, 12)} ${run.branch}`);
  if (wantsJson(command)) printAnswer(command, run);
  else print(run.branch);
}

function nothingPublished({ id, state, problem }: Run): AetherError {
  const remedy = isLive(state)
    ? `A branch is published when its run ends: \`aether wait ${id}\` or \`aether close ${id}\`.`
    : printable([problem?.message, problem?.remedy].filter(Boolean).join(' '));
  return new AetherError('conflict', `The run has published nothing; its state is ${state}.`, { remedy });
}
