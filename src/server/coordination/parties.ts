// Who a run is, and whom it may write to: the rest of its mission, or else its owner's other runs in the workspace.
import { AetherError, notFound } from '../../common/errors.ts';
import { LIVE_STATES } from '../../common/runs/states.ts';
import { type Post, postsOf } from '../missions/index.ts';
import type { Db } from '../platform/index.ts';

/** A task keeps its mailbox from run to run, and has one before its first. */
export interface Party extends Post {
  box: string;
}

export interface Circle {
  orgId: string;
  workspaceId: string;
  missionId: string | null;
  runId: string;
  /** The mailbox that the run has, or had. */
  box: string;
  /** Undefined for a run that its mission has replaced. */
  self: Party | undefined;
  others: Party[];
}

export async function circleOf(db: Db, runId: string): Promise<Circle> {
  const runs = db
    .selectFrom('runs')
    .innerJoin('resources', 'resources.id', 'runs.id')
    .leftJoin('mission_runs', 'run_id', 'runs.id')
    .select([
      'runs.id',
      'name',
      'state',
      'summary',
      'org_id',
      'owner_id',
      'workspace_id',
      'mission_id',
      'task_id',
    ]);
  const run = await runs.where('runs.id', '=', runId).executeTakeFirstOrThrow(() => notFound('run'));
  const { mission_id: missionId, workspace_id, owner_id } = run;
  let parties: Party[];
  if (missionId) {
    parties = (await postsOf(db, missionId)).map((post) => ({
      ...post,
      box: `${missionId}/${post.address}`,
    }));
  } else {
    const beside = await runs
      .where((where) => where.and({ workspace_id, owner_id, mission_id: null }))
      .where((where) => where.or([where('state', 'in', LIVE_STATES), where('runs.id', '=', runId)]))
      .execute();
    parties = beside.map(({ id, name, state, summary }) => ({
      address: id,
      box: id,
      title: name,
      state,
      runId: id,
      report: summary,
    }));
  }
  const self = parties.find((party) => party.runId === runId);
  return {
    orgId: run.org_id,
    workspaceId: workspace_id,
    missionId,
    runId,
    box: missionId ? `${missionId}/${run.task_id ?? 'integrator'}` : runId,
    self,
    others: parties.filter((party) => party !== self),
  };
}

export function selfOf({ self }: Circle): Party {
  if (self) return self;
  throw new AetherError(
    'forbidden',
    'This run has no part in its mission any more, so it can no longer act.',
  );
}

/** `all` leaves out those who have finished. */
export function addressees({ others }: Circle, to: string): Party[] {
  if (to === 'all') return others.filter(({ state }) => state !== 'accepted');
  const named = others.filter(({ address, runId }) => address === to || runId === to);
  if (named.length > 0) return named.slice(0, 1);
  const remedy =
    others.length > 0
      ? `You can write to: ${others.map(({ address }) => address).join(', ')}.`
      : 'No run works beside you.';
  throw new AetherError('not_found', `There is nobody called ${to}.`, { remedy });
}
