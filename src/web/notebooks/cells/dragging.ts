import { type DragEvent, type HTMLAttributes, useState } from 'react';
import type { CellCommands } from '../cell-commands.ts';

const CELL_TYPE = 'application/x-aether-cell';

export function startDragging({ dataTransfer, currentTarget }: DragEvent, cellId: string): void {
  dataTransfer.setData(CELL_TYPE, cellId);
  dataTransfer.effectAllowed = 'move';
  dataTransfer.setDragImage(currentTarget.parentElement ?? currentTarget, 0, 0);
}

/** For the element around the cells: the gap that a dragged cell is over, and the handlers that drop it there. */
export function useCellDrop(commands: CellCommands): {
  gap: number | null;
  handlers: HTMLAttributes<HTMLElement>;
} {
  const [gap, setGap] = useState<number | null>(null);

  function claim(event: DragEvent): number | null {
    if (!event.dataTransfer.types.includes(CELL_TYPE)) return null;
    event.preventDefault();
    event.stopPropagation();
    const boxes = Array.from(event.currentTarget.querySelectorAll('section[data-kind]'), (cell) =>
      cell.getBoundingClientRect(),
    );
    return boxes.filter(({ top, height }) => top + height / 2 < event.clientY).length;
  }

  function drop(event: DragEvent): void {
    const target = claim(event);
    setGap(null);
    const cellId = event.dataTransfer.getData(CELL_TYPE);
    if (target !== null) commands.move(cellId, target > commands.indexOf(cellId) ? target - 1 : target);
  }

  return {
    gap,
    handlers: {
      onDragOverCapture: (event) => setGap(claim(event)),
      onDropCapture: drop,
      onDragEnd: () => setGap(null),
    },
  };
}
