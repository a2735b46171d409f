import { neededBy } from '../../../common/missions/graph.ts';
import type { Task } from '../../../common/missions/tasks.ts';

/** Why a task cannot depend on another, if it cannot. */
export function cycleOf(task: Pick<Task, 'id' | 'title'>, needed: Task, tasks: Task[]): string | undefined {
  if (!neededBy(needed, tasks).has(task.id)) return undefined;
  return `“${needed.title}” already waits for “${task.title}”, so that would make a cycle.`;
}
