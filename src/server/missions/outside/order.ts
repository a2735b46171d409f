// The order in which an outside agent may report. Pure.
import { AetherError } from '../../../common/errors.ts';
import type { TaskState } from '../../../common/missions/states.ts';
import type { Report } from '../../../common/operations/implementations.ts';
import { findTask, type TaskRow, type Work } from '../work.ts';

type TaskReport = Extract<Report, { taskId: string }>;

const FROM: Record<TaskReport['action'], { states: TaskState[]; remedy: string }> = {
  start_task: { states: ['waiting', 'blocked'], remedy: 'Start a task that is waiting or blocked.' },
  block_task: { states: ['running'], remedy: 'Start it first.' },
  report_pr: { states: ['running', 'blocked', 'reported'], remedy: 'Start it first.' },
  complete_task: { states: ['running'], remedy: 'Start it first.' },
};

/** What a report makes of its task. Throws if it comes out of order. */
export function taskAfter(work: Work, report: TaskReport): TaskRow {
  const { task, row } = findTask(work, report.taskId);
  const { states, remedy } = FROM[report.action];
  if (!states.includes(row.state))
    throw new AetherError('conflict', `The task ${task.id} is ${row.state}.`, { remedy });
  switch (report.action) {
    case 'start_task':
      refuseUnreported(
        task.dependsOn.map((id) => findTask(work, id).row),
        `${task.id} depends on`,
      );
      return { ...row, state: 'running', problem: null };
    case 'block_task':
      return { ...row, state: 'blocked', problem: report.text };
    case 'complete_task':
      return { ...row, state: 'reported' };
    case 'report_pr':
      return row;
  }
}

/** The tasks that a verification sends back. */
export function tasksAfterVerifying(
  work: Work,
  { passed, failedTasks }: Extract<Report, { action: 'report_verification' }>,
): TaskRow[] {
  refuseUnreported(work.tasks, 'A verification comes after');
  if (passed === failedTasks.length > 0)
    throw new AetherError(
      'invalid_input',
      'A verification that failed names the tasks to work on again, and one that passed names none.',
    );
  return failedTasks.map((id) => ({ ...findTask(work, id).row, state: 'running' }));
}

function refuseUnreported(rows: TaskRow[], lead: string): void {
  const open = rows.filter(({ state }) => state !== 'reported').map(({ task_id }) => task_id);
  if (open.length > 0)
    throw new AetherError('conflict', `${lead} ${open.join(', ')}, which must be completed first.`);
}
