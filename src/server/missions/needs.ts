// What a mission waits for, and whether it is getting on by itself. Pure.
import type { MissionNeed } from '../../common/operations/missions.ts';
import { isLive } from '../../common/runs/states.ts';
import { approvedOf, integratorOf, type TaskRow, verificationOf, type Work } from './work.ts';

export function needsOf(work: Work): MissionNeed[] {
  const { mission, candidate } = work;
  if (mission.state === 'draft') return [{ kind: 'approval', message: 'Its tasks wait for approval.' }];
  if (mission.state === 'verified')
    return [{ kind: 'delivery', message: 'It has passed verification, and waits to be delivered.' }];
  if (mission.state === 'unverified' && candidate)
    return [{ kind: 'verification', message: `Verification failed. ${verificationOf(candidate).problem}` }];
  if (mission.state === 'claimed') return work.tasks.flatMap((row) => needOfTask(work, row) ?? []);
  if (!['planning', 'running', 'verifying', 'delivering'].includes(mission.state)) return [];
  const integrator = integratorOf(work);
  const waiting = [...work.runs.values()].filter(({ state }) => state === 'needs-attention');
  const needs: (MissionNeed | false | undefined)[] = [
    mission.held_by !== null && { kind: 'held', message: mission.held_by },
    integrator?.state === 'failed' && {
      kind: 'integrator',
      runId: integrator.run_id,
      message: `Its integrator failed. ${integrator.problem}`,
    },
    ...(mission.state === 'running' ? work.tasks.map((row) => needOfTask(work, row)) : []),
    ...waiting.map(({ id, problem }) => ({
      kind: 'attention' as const,
      runId: id,
      message: `A run needs you. ${problem}`,
    })),
  ];
  return needs.filter((need) => need !== false && need !== undefined);
}

function needOfTask(work: Work, { task_id: taskId, state, problem }: TaskRow): MissionNeed | undefined {
  const title = `“${approvedOf(work).tasks.find(({ id }) => id === taskId)?.title}”`;
  if (state === 'review') return { kind: 'review', taskId, message: `${title} waits for review.` };
  if (state === 'failed') return { kind: 'failure', taskId, message: `${title} failed. ${problem}` };
  if (state === 'blocked')
    return { kind: 'blocked', taskId, message: `${title} is reported as blocked: ${problem}` };
  if (state === 'manual')
    return { kind: 'manual', taskId, message: `${title} has been taken over, and waits for its branch.` };
  return undefined;
}

/** The tasks that have yet to be launched, and whose dependencies are accepted, in order. */
export function readyTasks(work: Work): TaskRow[] {
  const rows = new Map(work.tasks.map((row) => [row.task_id, row]));
  const isAccepted = (id: string): boolean => rows.get(id)?.state === 'accepted';
  return approvedOf(work).tasks.flatMap(({ id, dependsOn }) => {
    const row = rows.get(id);
    return row?.state === 'waiting' && (row.start_commit !== null || dependsOn.every(isAccepted)) ? row : [];
  });
}

export function isWorking(work: Work): boolean {
  const { state, held_by } = work.mission;
  const isBusy = (runId: string | null): boolean => work.runs.get(runId ?? '')?.state !== 'needs-attention';
  const integrator = integratorOf(work);
  if (state === 'delivering') return held_by === null;
  if (state === 'verifying') return isBusy(work.candidate ? verificationOf(work.candidate).runId : null);
  if (state !== 'planning' && state !== 'running') return false;
  if (integrator?.state === 'running' && isBusy(integrator.run_id)) return true;
  if (state === 'planning') return false;
  const running = work.tasks.filter((row) => row.state === 'running');
  const isResumed = ({ run_id }: TaskRow): boolean => isLive(work.runs.get(run_id ?? '')?.state ?? 'failed');
  if (
    running.some(({ run_id }) => isBusy(run_id)) ||
    work.tasks.some((row) => row.state === 'failed' && isResumed(row))
  )
    return true;
  const hasRoom = running.length < approvedOf(work).settings.maxParallel;
  const hasMore =
    (hasRoom && readyTasks(work).length > 0) || work.tasks.every((row) => row.state === 'accepted');
  return hasMore && held_by === null && !integrator;
}
