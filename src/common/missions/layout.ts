// Where a graph's tasks go in a drawing that is only so many columns wide, and so never scrolls sideways.

import type { Task } from './tasks.ts';

type Node = Pick<Task, 'id' | 'dependsOn'>;

export interface Cell {
  row: number;
  column: number;
}

/** Each task is in a lower row than all that it depends on, and as nearly beneath them as there is room for. */
export function layOut(tasks: Node[], columns: number): Map<string, Cell> {
  const cells = new Map<string, Cell>();
  const free: number[][] = [];
  const freeIn = (row: number): number[] => {
    free[row] ??= Array.from({ length: columns }, (_, column) => column);
    return free[row];
  };
  const first = tasks.filter(({ dependsOn }) => dependsOn.length === 0).slice(0, columns);
  for (const { id, dependsOn } of new Set([...first, ...inStrands(tasks)])) {
    const above = dependsOn.map((other) => cells.get(other) as Cell);
    let row = Math.max(-1, ...above.map((cell) => cell.row)) + 1;
    while (freeIn(row).length === 0) row++;
    const ideal = above.reduce((sum, { column }) => sum + column / above.length, 0);
    const [column = 0] = freeIn(row).toSorted((a, b) => Math.abs(a - ideal) - Math.abs(b - ideal));
    free[row] = freeIn(row).filter((other) => other !== column);
    cells.set(id, { row, column });
  }
  return cells;
}

/** Each task as soon after its last dependency as can be, which keeps a strand of work together and its arrows short. */
function inStrands(tasks: Node[]): Node[] {
  const placed = new Map<string, Node>();
  function follow(task: Node): void {
    if (placed.has(task.id) || !task.dependsOn.every((id) => placed.has(id))) return;
    placed.set(task.id, task);
    for (const next of tasks) if (next.dependsOn.includes(task.id)) follow(next);
  }
  for (const task of tasks) follow(task);
  return [...placed.values()];
}
