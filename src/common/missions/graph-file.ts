import { AetherError, messageOf } from '../errors.ts';
import type { Task } from './tasks.ts';

const FORM = 'A graph is {"tasks": [{"id": "a", "title": "…", "goal": "…"}]}.';

/** The server checks each task. */
export function tasksInFile(name: string, bytes: ArrayBuffer): Task[] {
  const refusal = (fault: string, remedy = FORM): AetherError =>
    new AetherError('unreadable_file', `${name} ${fault}.`, { remedy });
  let graph: { tasks?: unknown } | null;
  try {
    graph = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes).trim());
  } catch (error) {
    throw refusal(`cannot be read, since it is not JSON in UTF-8: ${messageOf(error)}`);
  }
  if (!Array.isArray(graph?.tasks)) throw refusal('has no list of tasks');
  const other = Object.keys(graph).find((key) => key !== 'tasks');
  if (other === undefined) return graph.tasks;
  throw refusal(
    `holds "${other}", but a graph has only "tasks"`,
    "Give the rest in the mission's settings, or with options such as --verify and --target.",
  );
}
