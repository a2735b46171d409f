// The order of a graph's tasks.
import { AetherError } from '../errors.ts';

export const MAX_TASKS = 200;

/** Mail is addressed to these. */
const RESERVED_IDS = ['all', 'integrator'];

interface Node {
  id: string;
  dependsOn: string[];
}

/** Each task after those that it depends on, and otherwise as listed. Refuses repeated ids, unknown ids and cycles. */
export function inOrder<Task extends Node>(tasks: Task[]): Task[] {
  const byId = new Map<string, Task>();
  for (const task of tasks) {
    if (byId.has(task.id)) throw new AetherError('invalid_input', `Two tasks have the id ${task.id}.`);
    if (RESERVED_IDS.includes(task.id))
      throw new AetherError('invalid_input', `A task cannot have the id ${task.id}.`);
    byId.set(task.id, task);
  }
  const ordered = new Set<Task>();
  function visit(task: Task, trail: string[]): void {
    if (ordered.has(task)) return;
    if (trail.includes(task.id)) {
      const cycle = [...trail.slice(trail.indexOf(task.id)), task.id].join(' → ');
      throw new AetherError('invalid_input', `These tasks depend on each other in a circle: ${cycle}.`);
    }
    for (const id of task.dependsOn) {
      const needed = byId.get(id);
      if (!needed)
        throw new AetherError('invalid_input', `The task ${task.id} depends on ${id}, which is no task.`);
      visit(needed, [...trail, task.id]);
    }
    ordered.add(task);
  }
  for (const task of tasks) visit(task, []);
  return [...ordered];
}

/** The ids of all that a task depends on, however indirectly. */
export function neededBy(task: Node, tasks: Node[]): Set<string> {
  const byId = new Map(tasks.map((each) => [each.id, each]));
  const needed = new Set(task.dependsOn);
  for (const id of needed) for (const further of byId.get(id)?.dependsOn ?? []) needed.add(further);
  return needed;
}
