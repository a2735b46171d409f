import type { Db } from '../platform/index.ts';
import { approvedOf, integratorOf, readWork } from './work.ts';

/** A part that someone has in a mission. */
export interface Post {
  address: string;
  title: string;
  state: string;
  /** The run that has it now. */
  runId: string | null;
  report: string | null;
}

/** Nobody has a part in a mission that is not at work, and a run that has been replaced has none. */
export async function postsOf(db: Db, missionId: string): Promise<Post[]> {
  const work = await readWork(db, missionId);
  const { state } = work.mission;
  const reportOf = (runId: string | null): string | null => work.runs.get(runId ?? '')?.summary ?? null;
  const tasks = (state === 'running' ? work.tasks : []).map((row) => ({
    address: row.task_id,
    title: approvedOf(work).tasks.find(({ id }) => id === row.task_id)?.title as string,
    state: row.state,
    runId: row.state === 'manual' ? null : row.run_id,
    report: reportOf(row.run_id),
  }));
  const integrator = integratorOf(work);
  if (!integrator) return tasks;
  const { run_id: runId } = integrator;
  return [
    ...tasks,
    { address: 'integrator', title: 'Integrator', state: integrator.state, runId, report: reportOf(runId) },
  ];
}
