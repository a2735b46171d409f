import { GripVertical } from 'lucide-react';
import {
  type CSSProperties,
  type KeyboardEvent,
  type PointerEvent,
  type ReactElement,
  type ReactNode,
  useId,
  useState,
} from 'react';
import { GRID_COLUMNS } from '../../../common/dashboards/limits.ts';
import { VisuallyHidden } from '../../ui/index.ts';
import { type Box, inReadingOrder, type Layout, place, step } from './arrange.ts';
import { GAP, moved, ROW_STEP, resized } from './geometry.ts';
import styles from './grid.module.css';
import { useGesture } from './use-gesture.ts';

interface GridProps {
  layout: Layout;
  /** What a box holds. A press on a part of it that has `data-drags` moves the box. */
  render(id: string): ReactNode;
  nameOf(id: string): string;
  /** Makes it possible to move and resize the boxes. */
  onChange?: ((layout: Layout) => void) | undefined;
}

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

const SIZES = {
  '--columns': GRID_COLUMNS,
  '--gap': `${GAP}px`,
  '--row-step': `${ROW_STEP}px`,
} as CSSProperties;

function styleOf({ x, y, w, h }: Box): CSSProperties {
  return { '--x': x + 1, '--y': y + 1, '--w': w, '--h': h } as CSSProperties;
}

/** Boxes in columns, or one under another where it is narrow. */
export function Grid({ layout, render, nameOf, onChange }: GridProps): ReactElement {
  const [gesture, start] = useGesture(layout, (dropped) => onChange?.(dropped));
  const [announcement, announce] = useState('');
  const helpId = useId();
  const shown = gesture?.layout ?? layout;

  function onKey(event: KeyboardEvent, id: string): void {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const next = nudged(layout, id, arrow, event.shiftKey);
    const { x, y, w, h } = next.get(id) as Box;
    announce(`${nameOf(id)}: column ${x + 1}, row ${y + 1}, ${w} wide, ${h} high`);
    onChange?.(next);
    const { currentTarget } = event;
    requestAnimationFrame(() => currentTarget.scrollIntoView({ block: 'nearest' }));
  }

  function onPress(event: PointerEvent, id: string): void {
    const handle = (event.target as Element).closest<HTMLElement>('[data-drags]');
    const isStacked = getComputedStyle(event.currentTarget.parentElement as Element).display !== 'grid';
    if (handle && event.button === 0 && !isStacked)
      start(event, id, handle.dataset.drags === 'corner' ? 'resize' : 'move');
  }

  return (
    <div className={styles.container}>
      <div className={styles.grid} style={SIZES} data-grid data-busy={gesture && true}>
        {gesture && <div className={styles.landing} style={styleOf(shown.get(gesture.id) as Box)} />}
        {inReadingOrder(layout).map(([id, box]) => (
          <div
            key={id}
            className={styles.box}
            data-held={gesture?.id === id || undefined}
            style={gesture?.id === id ? gesture.frame : styleOf(shown.get(id) ?? box)}
            onPointerDown={onChange && ((event) => onPress(event, id))}
          >
            {onChange && (
              <button
                type="button"
                className={styles.grip}
                data-drags
                aria-label={`Move or resize ${nameOf(id)}`}
                aria-describedby={helpId}
                onKeyDown={(event) => onKey(event, id)}
              >
                <GripVertical size={14} />
              </button>
            )}
            {render(id)}
            {onChange && <span className={styles.corner} data-drags="corner" />}
          </div>
        ))}
      </div>
      {onChange && (
        <VisuallyHidden>
          <span id={helpId}>The arrow keys move it. With Shift, they resize it.</span>
          <span aria-live="polite">{announcement}</span>
        </VisuallyHidden>
      )}
    </div>
  );
}

function nudged(layout: Layout, id: string, [across, down]: [number, number], resizes: boolean): Layout {
  const box = layout.get(id) as Box;
  if (resizes) return place(layout, id, resized(box, across, down));
  return down === 0 ? place(layout, id, moved(box, across, 0)) : step(layout, id, down > 0 ? 1 : -1);
}
