import { useState } from 'react';
import { messageOf } from '../../../common/errors.ts';
import type { Task } from '../../../common/missions/tasks.ts';
import type { Mission } from '../../../common/operations/missions.ts';
import { cycleOf } from '../editing/cycles.ts';
import { changeTasks, withDependency } from '../editing/saving.ts';

export interface Linking {
  /** The task that an arrow is being drawn from. */
  from: Task | undefined;
  refusal: string | undefined;
  start(id: string | undefined): void;
  /** Makes this task wait for the first, or no longer wait if it did. */
  finish(task: Task): void;
}

export function useLinking({ id, tasks }: Mission): Linking {
  const [fromId, setFromId] = useState<string>();
  const [refusal, setRefusal] = useState<string>();
  const from = tasks.find((task) => task.id === fromId);
  function start(taskId: string | undefined): void {
    setFromId(taskId);
    setRefusal(undefined);
  }
  function finish(to: Task): void {
    start(undefined);
    if (!from || from.id === to.id) return;
    const cycle = cycleOf(to, from, tasks);
    setRefusal(cycle);
    if (cycle) return;
    const toggled = (task: Task): Task =>
      task.id === to.id ? withDependency(task, from.id, !to.dependsOn.includes(from.id)) : task;
    changeTasks(id, (stored) => stored.map(toggled)).catch((error: unknown) => setRefusal(messageOf(error)));
  }
  return { from, refusal, start, finish };
}
