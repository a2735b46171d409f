// Signing a run's or a mission's commits, pushing them, and opening their pull request. Signing the same work gives
// the same commits, and an open pull request is found before one is made, so after any failure it can be repeated.
import { AetherError } from '../../common/errors.ts';
import type { ParsedInputOf } from '../../common/operations/contract.ts';
import type { Operations } from '../../common/operations/index.ts';
import { gitIdentityOf } from '../access/index.ts';
import type { Call } from '../platform/index.ts';
import {
  commitStarting,
  discoverRoute,
  RemoteBranch,
  type Repository,
  reaches,
  readPublished,
  recordPublished,
  signCommits,
} from '../repositories/index.ts';
import { type Account, ownAccount } from './accounts.ts';
import type { Parts } from './parts.ts';
import { requireRepository } from './picking.ts';
import { savePull } from './pull-records.ts';
import { createPull, findPull } from './pulls.ts';
import { existingWork, type Ready, readyOf, repositoryOf } from './work.ts';

type PublishCall = Call<ParsedInputOf<Operations['github']['publish']>>;

const FETCH_WAIT_MS = 30_000;

export async function publish(parts: Parts, call: PublishCall): Promise<void> {
  const { input, caller, signal } = call;
  const work = await existingWork(parts.platform.store.db, input.id);
  const mirrored = await repositoryOf(parts, work.workspaceId);
  if (!mirrored || !work.workspaceId) {
    throw new AetherError('conflict', `The workspace mirrors no repository at ${parts.site.host}.`, {
      remedy: "Give it the repository's address in its settings, or with `aether mirrors set`.",
    });
  }
  const ready = await readyOf(parts, work);
  if (ready instanceof AetherError) throw ready;
  if (input.commit !== undefined && input.commit !== ready.commit)
    throw new AetherError('conflict', 'The work has gone on since then.', {
      remedy: 'Review its changes again.',
    });

  const account = await ownAccount(parts, caller, signal);
  const {
    full_name: repository,
    clone_url: location,
    ...found
  } = await requireRepository(parts, account.api, mirrored);
  if (found.archived || !found.permissions?.push) {
    throw new AetherError('forbidden', `${account.login} may not push to ${repository}.`, {
      remedy: found.archived
        ? 'It is archived. Unarchive it on GitHub.'
        : 'Ask for write access on GitHub, or have a teammate publish it.',
    });
  }
  const { branch, base } = ready;
  call.audit({ repository, branch, commit: ready.commit });
  const pushed = await push(parts, call, { workspaceId: work.workspaceId, location, account, ready });

  const { title = ready.title, body = ready.body, draft } = input;
  const pull =
    (await findPull(account.api, repository, { branch, state: 'open' })) ??
    (await createPull(account.api, repository, { title, body, head: branch, base, draft }));
  const origin = {
    work_id: work.id,
    workspace_id: work.workspaceId,
    repository,
    branch,
    source_commit: ready.commit,
    head_commit: pushed,
    publisher_id: caller.userId,
  };
  await call.transact((tx) => savePull(parts, tx, origin, pull));
}

interface Push {
  workspaceId: string;
  location: string;
  account: Account;
  ready: Ready;
}

/** Gives the commit that GitHub's branch then has. */
async function push(
  { platform, repositories, mirrors }: Parts,
  { input, caller, signal, transact }: PublishCall,
  { workspaceId, location, account, ready }: Push,
): Promise<string> {
  const { db } = platform.store;
  const repository = repositories.of(workspaceId);
  const route = await discoverRoute(
    { kind: 'http', location, authorization: account.authorization },
    (host) => platform.guard.checkHost(host, { platformAdmin: true }),
    signal,
  );
  const remote = new RemoteBranch(repository, route, ready.branch);
  const [{ tip: theirs, isMirrorCurrent }, { sign }] = await Promise.all([
    remote.look(signal),
    account.key(),
  ]);
  // The agent may have merged newer commits from GitHub, and those must not be signed again.
  if (!isMirrorCurrent) await mirrors.fetchWithin(workspaceId, FETCH_WAIT_MS);
  const isBuiltOn = theirs !== null && (await holds(repository, ready.commit, theirs));
  if (theirs && !isBuiltOn && (await readPublished(db, workspaceId, theirs))?.work_id !== input.id) {
    throw new AetherError('conflict', `On GitHub, ${ready.branch} has commits that this work lacks.`, {
      remedy: `Have the agent run \`git pull origin ${ready.branch}\`, or delete that branch on GitHub. Then publish again.`,
    });
  }

  const signer = { ...(await gitIdentityOf(db, caller)), sign };
  const copies = await signCommits(
    repository,
    { tip: ready.commit, kept: isBuiltOn ? theirs : null },
    signer,
  );
  const common = { workspace_id: workspaceId, kind: 'copy', work_id: input.id } as const;
  const published = [...copies].map(([original_id, commit_id]) => ({ ...common, original_id, commit_id }));
  await transact((tx) => recordPublished(tx, published));
  const head = copies.get(ready.commit) ?? ready.commit;
  if (head !== theirs) await remote.swap(theirs, head, signal);
  return head;
}

/** `commit` may be one that the workspace has never seen. */
async function holds(repository: Repository, tip: string, commit: string): Promise<boolean> {
  return (await commitStarting(repository, commit)) !== null && reaches(repository, tip, commit);
}
