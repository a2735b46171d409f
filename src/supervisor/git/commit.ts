// Runs in a fresh sandbox, after the agent's has been stopped. Nothing changes the checkout meanwhile.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { INSIDE } from '../../common/supervisor/layout.ts';
import type { Answers, Commit, Requests } from '../../common/supervisor/protocol.ts';
import { AGENT_GIT_DIR, check, describePaths, git, type Send, startGit, submodulesOf } from './git.ts';
import { historyOf } from './history.ts';
import { ownRepository, snapshot } from './snapshot.ts';
import { currentBase } from './tips.ts';

/** The variables under which the last commit was made, and so can be packed. */
let commitEnv: Record<string, string> = {};

export async function commitCheckout(request: Commit): Promise<Answers['commit']> {
  for (const folder of [INSIDE.checkout, INSIDE.state]) chmodSync(folder, 0o700);
  const base = request.keepHistory ? await currentBase(request) : request.base;
  const start = request.previous ?? base;
  const tree = await wholeTree(base);
  const { name, email } = request.author;
  commitEnv = {
    ...ownRepository(),
    ...(request.keepHistory && { GIT_ALTERNATE_OBJECT_DIRECTORIES: `${AGENT_GIT_DIR}/objects` }),
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
    GIT_AUTHOR_DATE: request.date,
    GIT_COMMITTER_DATE: request.date,
  };
  const [history, leftOut] = await Promise.all([
    request.keepHistory
      ? historyOf({ ...request, base, start }, commitEnv)
      : { parents: [start], notices: [] },
    findLeftOut(),
  ]);

  const notices = [...history.notices, ...leftOut];
  const [first = start, ...others] = history.parents;
  const isCommitted =
    others.length === 0 &&
    (first === start || !request.credits) &&
    tree === (await git(['rev-parse', `${first}^{tree}`], { env: commitEnv }));
  if (isCommitted) return { commit: first, notices };
  const args = ['commit-tree', tree, ...[first, ...others].flatMap((parent) => ['-p', parent])];
  return { commit: await git(args, { env: commitEnv, input: request.message }), notices };
}

export async function sendPack({ base, commit, known = [] }: Requests['pack'], send: Send): Promise<void> {
  const { output, ended } = startGit(['pack-objects', '--revs', '--thin', '--stdout', '--quiet'], {
    env: commitEnv,
    input: `${[commit, base, ...known].join('\n^')}\n`,
  });
  for await (const chunk of output) await send(chunk);
  check(await ended);
}

async function wholeTree(base: string): Promise<string> {
  let taken = await snapshot(base);
  if (taken.skipped !== null) {
    spawnSync('chmod', ['-R', 'u+rX', INSIDE.checkout], { stdio: 'ignore' });
    taken = await snapshot(base);
  }
  if (taken.skipped !== null) throw new Error(taken.skipped);
  return taken.tree;
}

async function findLeftOut(): Promise<string[]> {
  const filled = submodulesOf(await git(['ls-files', '--stage', '-z'], { env: commitEnv })).filter((path) => {
    const folder = Buffer.from(`${INSIDE.checkout}/${path}`, 'latin1');
    return existsSync(folder) && readdirSync(folder).length > 0;
  });
  if (filled.length === 0) return [];
  return [`Files inside submodules are not part of the branch: ${describePaths(filled)}.`];
}
