// A run or a mission, as something that a pull request can be made of.
import { AetherError, notFound } from '../../common/errors.ts';
import type { Publication } from '../../common/operations/github.ts';
import { RUN_BRANCH_PREFIX } from '../../common/repositories/refs.ts';
import { isLive } from '../../common/runs/states.ts';
import type { Db, Tx } from '../platform/index.ts';
import type { Parts } from './parts.ts';

export interface Work {
  id: string;
  type: 'run' | 'mission';
  name: string;
  workspaceId: string | null;
}

/** What could be published now, to this branch on GitHub. */
export type Ready = NonNullable<Publication['ready']> & { branch: string };

export async function findWork(db: Db, id: string): Promise<Work | undefined> {
  const row = await db
    .selectFrom('resources')
    .leftJoin('runs', 'runs.id', 'resources.id')
    .leftJoin('missions', 'missions.id', 'resources.id')
    .select(['type', 'name', 'runs.workspace_id as ofRun', 'missions.workspace_id as ofMission'])
    .where('resources.id', '=', id)
    .executeTakeFirst();
  if (row?.type !== 'run' && row?.type !== 'mission') return undefined;
  return { id, type: row.type, name: row.name, workspaceId: row.ofRun ?? row.ofMission };
}

export async function existingWork(db: Db, id: string): Promise<Work> {
  const work = await findWork(db, id);
  if (!work) throw notFound('run or mission');
  return work;
}

/** `OWNER/NAME` of what a workspace mirrors on GitHub. */
export async function repositoryOf(
  { site, mirrors }: Parts,
  workspaceId: string | null,
): Promise<string | undefined> {
  return workspaceId ? site.repositoryAt(await mirrors.locationOf(workspaceId)) : undefined;
}

/** Or else why there is nothing to publish. */
export function readyOf(parts: Parts, work: Work): Promise<Ready | AetherError> {
  const footer = `Made in [Aether](${parts.platform.url}/${work.type}s/${work.id}).`;
  return (work.type === 'run' ? readyOfRun : readyOfMission)(parts, work, footer);
}

async function readyOfRun(
  { platform, runs }: Parts,
  { id, name }: Work,
  footer: string,
): Promise<Ready | AetherError> {
  const run = await platform.store.db
    .selectFrom('runs')
    .selectAll()
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  if (run.role)
    return refusal("A mission's run is not published by itself.", 'Deliver the mission, and publish that.');
  if (isLive(run.state) || run.unpublished || !run.published_commit)
    return refusal("The run's work is not on its branch yet.", 'Close the run, or wait for it to end.');
  if (run.state === 'merged') return refusal('The run has been merged already.');
  if (!JSON.parse(run.stats ?? '{}').files) return refusal('The run changed nothing.');
  const body = [run.summary, footer].filter(Boolean).join('\n\n');
  return {
    commit: run.published_commit,
    branch: run.branch,
    base: await runs.targetOf(id),
    title: name,
    body,
  };
}

async function readyOfMission(
  { platform, proposals }: Parts,
  { id, name }: Work,
  footer: string,
): Promise<Ready | AetherError> {
  const proposal = await proposals.of(platform.store.db, id);
  if (!proposal)
    return refusal('The mission has no proposal that waits.', 'Delivering it to a mirrored base makes one.');
  const tasks = proposal.taskTitles.map((title) => `- ${title}`).join('\n');
  const body = `${tasks}\n\nIt passed this verification:\n\n${proposal.verify.replace(/^/gm, '    ')}\n\n${footer}`;
  return {
    commit: proposal.commit,
    branch: `${RUN_BRANCH_PREFIX}mission-${id}`,
    base: proposal.target,
    title: name,
    body,
  };
}

export async function markMerged(
  { runs, proposals }: Parts,
  tx: Tx,
  id: string,
  commit: string,
): Promise<void> {
  const work = await findWork(tx, id);
  if (work) await (work.type === 'run' ? runs : proposals).markMerged(tx, id, commit);
}

function refusal(message: string, remedy?: string): AetherError {
  return new AetherError('conflict', message, { remedy });
}
