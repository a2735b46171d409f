// Where a graph's tasks go in a drawing that is only so many columns wide, and so never scrolls sideways.
import { inOrder } from './graph.ts';

export interface Cell {
  row: number;
  column: number;
}

/** Each task is in a lower row than all that it depends on, and as nearly beneath them as there is room for. */
export function layOut(tasks: { id: string; dependsOn: string[] }[], columns: number): Map<string, Cell> {
  const needed = new Set(tasks.flatMap(({ dependsOn }) => dependsOn));
  // Starting from the tasks that nothing waits for keeps each strand of work together.
  const strands = inOrder(tasks.toSorted((a, b) => Number(needed.has(a.id)) - Number(needed.has(b.id))));
  const cells = new Map<string, Cell>();
  const free: number[][] = [];
  const freeIn = (row: number): number[] => {
    free[row] ??= Array.from({ length: columns }, (_, column) => column);
    return free[row];
  };
  for (const { id, dependsOn } of strands) {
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
