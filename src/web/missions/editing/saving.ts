// Every change to a draft is made to its latest revision, and is refused by the server if that has passed.
import { AetherError } from '../../../common/errors.ts';
import { inOrder } from '../../../common/missions/graph.ts';
import type { Task } from '../../../common/missions/tasks.ts';
import { api, invalidate } from '../../api/index.ts';
import { toast, toastError } from '../../ui/index.ts';

export function plainTask(task: Task): Task {
  const { id, title, goal, context, acceptance, paths, dependsOn, blocks, decisions } = task;
  return { id, title, goal, context, acceptance, paths, dependsOn, blocks, decisions };
}

/** Nothing is saved, and this gives false, if `edit` gives nothing. */
export async function changeTasks(id: string, edit: (tasks: Task[]) => Task[] | undefined): Promise<boolean> {
  const { tasks: stored, graphRevision } = await api.missions.get({ id });
  const tasks = edit(stored.map(plainTask));
  if (!tasks) return false;
  inOrder(tasks);
  await api.missions.update({ id, graphRevision, tasks });
  await invalidate(api.missions.get, { id });
  return true;
}

export function withDependency(task: Task, neededId: string, isNeeded: boolean): Task {
  const others = task.dependsOn.filter((id) => id !== neededId);
  return { ...task, dependsOn: isNeeded ? [...others, neededId] : others };
}

/** A readable id, since it ends up in commit trailers. */
export function idFor(title: string, tasks: Task[]): string {
  const words = title
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const stem = words?.slice(0, 4).join('-').slice(0, 40) ?? 'task';
  let id = stem;
  for (let number = 2; tasks.some((task) => task.id === id); number++) id = `${stem}-${number}`;
  return id;
}

export async function deleteTask(missionId: string, taskId: string): Promise<void> {
  await removeTask(missionId, taskId).catch(toastError);
}

async function removeTask(missionId: string, taskId: string): Promise<void> {
  let before: Task[] = [];
  await changeTasks(missionId, (tasks) => {
    if (!tasks.some(({ id }) => id === taskId))
      throw new AetherError('conflict', 'That task has been deleted already.');
    before = tasks;
    return tasks.filter(({ id }) => id !== taskId).map((task) => withDependency(task, taskId, false));
  });
  const index = before.findIndex(({ id }) => id === taskId);
  const deleted = before[index] as Task;
  const neededIt = ({ id }: Task): boolean =>
    before.some((task) => task.id === id && task.dependsOn.includes(taskId));
  const restore = (tasks: Task[]): Task[] =>
    tasks
      .map((task) => withDependency(task, taskId, neededIt(task)))
      .toSpliced(index, 0, {
        ...deleted,
        dependsOn: deleted.dependsOn.filter((id) => tasks.some((task) => task.id === id)),
      });
  toast(`Deleted “${deleted.title}”`, {
    action: { label: 'Undo', run: () => changeTasks(missionId, restore).catch(toastError) },
  });
}
