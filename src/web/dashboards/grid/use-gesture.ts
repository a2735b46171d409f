import { type PointerEvent as ReactPointerEvent, useEffect, useRef, useState } from 'react';
import { GRID_COLUMNS } from '../../../common/dashboards/limits.ts';
import type { Box, Layout } from './arrange.ts';
import { place } from './arrange.ts';
import { GAP, moved, ROW_STEP, resized } from './geometry.ts';

/** A move or a resize that is under way. */
export interface Gesture {
  id: string;
  /** What dropping it now would give. */
  layout: Layout;
  /** Where the pointer has it, in pixels from the grid's corner. */
  frame: { left: number; top: number; width: number; height: number };
}

type Start = (event: ReactPointerEvent, id: string, kind: 'move' | 'resize') => void;

/** A press that moves less than this is a click. */
const SLACK = 4;
const SCROLL_EDGE = 48;

export function useGesture(layout: Layout, onDrop: (layout: Layout) => void): [Gesture | undefined, Start] {
  const [gesture, setGesture] = useState<Gesture>();
  const listening = useRef<AbortController>(undefined);
  useEffect(() => () => listening.current?.abort(), []);

  const start: Start = (press, id, kind) => {
    const grid = press.currentTarget.closest('[data-grid]') as HTMLElement;
    const pointIn = ({ clientX, clientY }: { clientX: number; clientY: number }): [number, number] => {
      const { left, top } = grid.getBoundingClientRect();
      return [clientX - left, clientY - top];
    };
    const [fromX, fromY] = pointIn(press);
    const columnStep = (grid.clientWidth + GAP) / GRID_COLUMNS;
    const box = layout.get(id) as Box;
    const frame = {
      left: box.x * columnStep,
      top: box.y * ROW_STEP,
      width: box.w * columnStep - GAP,
      height: box.h * ROW_STEP - GAP,
    };
    let latest: Gesture | undefined;

    function follow(event: PointerEvent): void {
      scrollNearEdge(grid, event.clientY);
      const [x, y] = pointIn(event);
      const [dx, dy] = [x - fromX, y - fromY];
      if (!latest && Math.hypot(dx, dy) < SLACK) return;
      const change = kind === 'move' ? moved : resized;
      const wanted = change(box, Math.round(dx / columnStep), Math.round(dy / ROW_STEP));
      const pulled =
        kind === 'move'
          ? { left: frame.left + dx, top: frame.top + dy }
          : { width: Math.max(columnStep, frame.width + dx), height: Math.max(ROW_STEP, frame.height + dy) };
      latest = { id, layout: place(layout, id, wanted), frame: { ...frame, ...pulled } };
      setGesture(latest);
    }

    function end(isDropped: boolean): void {
      listening.current?.abort();
      setGesture(undefined);
      if (isDropped && latest) onDrop(latest.layout);
    }

    listening.current?.abort();
    listening.current = new AbortController();
    const options = { signal: listening.current.signal };
    addEventListener('pointermove', follow, options);
    addEventListener('pointerup', () => end(true), options);
    addEventListener('pointercancel', () => end(false), options);
    addEventListener('keydown', ({ key }) => key === 'Escape' && end(false), options);
  };
  return [gesture, start];
}

function scrollNearEdge(grid: HTMLElement, y: number): void {
  const scroller = grid.closest('[data-scroller]');
  if (!scroller) return;
  const { top, bottom } = scroller.getBoundingClientRect();
  scroller.scrollBy(0, (Math.max(0, y - bottom + SCROLL_EDGE) + Math.min(0, y - top - SCROLL_EDGE)) / 2);
}
