import { neededBy } from '../../common/missions/graph.ts';
import { amendTask } from './changing.ts';
import { acceptedOf, type Combined, combine } from './combining.ts';
import { callIntegrator } from './integrators.ts';
import { launch, type Step } from './launching.ts';
import { readyTasks } from './needs.ts';
import type { Parts } from './parts.ts';
import { taskPrompt } from './prompts.ts';
import { approvedOf, findTask, integratorOf, type Work } from './work.ts';

/** The commit that the mission started from, with the accepted work of all that a task depends on. */
export function baseFor(parts: Parts, work: Work, taskId: string): Promise<Combined> {
  const { tasks, startCommit } = approvedOf(work);
  return combine(parts, work, startCommit, acceptedOf(work, neededBy(findTask(work, taskId).task, tasks)));
}

/** The run and the task's new state commit together, so no crash launches a task twice. */
export async function dispatch(parts: Parts, work: Work): Promise<Step | undefined> {
  const { settings, target } = approvedOf(work);
  if (work.tasks.filter(({ state }) => state === 'running').length >= settings.maxParallel) return undefined;
  for (const row of readyTasks(work)) {
    const combined = row.start_commit === null ? await baseFor(parts, work, row.task_id) : undefined;
    if (combined?.conflict && integratorOf(work)) continue;
    if (combined?.conflict) return callIntegrator(parts, work, combined);
    const commit = combined?.commit ?? (row.start_commit as string);
    const { task } = findTask(work, row.task_id);
    return async (tx) => {
      const run_id = await launch(parts, tx, work.mission, {
        role: 'task',
        taskId: task.id,
        userId: row.assignee_id,
        agent: JSON.parse(row.agent),
        title: task.title,
        task: taskPrompt(work, task, row),
        base: { branch: target, commit },
      });
      const started = { base_commit: row.base_commit ?? commit, start_commit: commit };
      await amendTask(tx, row, { state: 'running', run_id, seen_attempt: 0, problem: null, ...started });
    };
  }
  return undefined;
}
