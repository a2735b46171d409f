import { type KeyboardEvent, type PointerEvent, useState } from 'react';
import { clamp, HEADER_HEIGHT, ROW_HEIGHT, revealing } from './geometry.ts';
import { afterKey, type Extent, type GridSelection, type Place } from './selection.ts';
import type { ColumnLayout } from './use-columns.ts';
import type { Viewport } from './use-viewport.ts';

interface Selecting {
  selection: GridSelection | null;
  /** Whether the key moved the selection. */
  onKey(event: KeyboardEvent): boolean;
  onPointerDown(event: PointerEvent): void;
  onPointerMove(event: PointerEvent): void;
}

export function useSelection(extent: Extent, viewport: Viewport, { edges, gutter }: ColumnLayout): Selecting {
  const [chosen, setChosen] = useState<GridSelection | null>(null);
  const selection = chosen && Math.max(chosen.anchor.row, chosen.head.row) < extent.rows ? chosen : null;

  function reveal({ row, column }: Place): void {
    const [start = 0, end = 0] = edges.slice(column, column + 2);
    const rowSpan = { start: row * ROW_HEIGHT, end: (row + 1) * ROW_HEIGHT };
    viewport.scrollTo(
      revealing(viewport.offset, extent.rowsInView * ROW_HEIGHT, rowSpan),
      revealing(viewport.left, viewport.width - gutter, { start, end }),
    );
  }

  function placeAt({ clientX, clientY }: PointerEvent): Place & { inGutter: boolean } {
    const { left = 0, top = 0 } = viewport.ref.current?.getBoundingClientRect() ?? {};
    const x = clientX - left - gutter;
    const row = Math.floor((clientY - top - HEADER_HEIGHT + viewport.offset) / ROW_HEIGHT);
    const column = edges.findLastIndex((edge) => edge <= x + viewport.left);
    return {
      row: clamp(row, 0, extent.rows - 1),
      column: clamp(column, 0, extent.columns - 1),
      inGutter: x < 0,
    };
  }

  return {
    selection,
    onKey(event) {
      const next = afterKey(selection, event, extent);
      if (!next) return false;
      setChosen(next);
      reveal(next.head);
      return true;
    },
    onPointerDown(event) {
      if (event.button !== 0) return;
      const { inGutter, row, column } = placeAt(event);
      const anchor = event.shiftKey && selection ? selection.anchor : { row, column };
      if (inGutter)
        setChosen({ anchor: { ...anchor, column: extent.columns - 1 }, head: { row, column: 0 } });
      else setChosen({ anchor, head: { row, column } });
      if (event.pointerType === 'mouse') event.currentTarget.setPointerCapture(event.pointerId);
    },
    onPointerMove(event) {
      if (!selection || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
      const { row, column } = placeAt(event);
      if (row === selection.head.row && column === selection.head.column) return;
      setChosen({ anchor: selection.anchor, head: { row, column } });
      reveal({ row, column });
    },
  };
}
