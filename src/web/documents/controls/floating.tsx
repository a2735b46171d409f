import type { Editor } from '@tiptap/core';
import { type ComponentProps, type ReactElement, useLayoutEffect, useRef } from 'react';
import { cx } from '../../ui/index.ts';
import styles from './controls.module.css';

export type Box = Pick<DOMRect, 'left' | 'right' | 'top' | 'bottom'>;

/** Says where an element of the given size goes, in the viewport's coordinates. `visible` is the page's body. */
export type Placement = (size: DOMRect, visible: Box) => { left: number; top: number };

const GAP = 8;

/** Above or below a box: on the preferred side if there is room, and never past the page's edges. */
export function beside(boxOf: () => Box, preferred: 'above' | 'below'): Placement {
  return ({ width, height }, visible) => {
    const box = boxOf();
    const [above, below] = [box.top - height - GAP, box.bottom + GAP];
    const isAbove =
      preferred === 'above' ? above >= visible.top : below + height > visible.bottom && above >= visible.top;
    const left = preferred === 'above' ? (box.left + box.right - width) / 2 : box.left;
    return {
      left: Math.max(visible.left + GAP, Math.min(left, visible.right - width - GAP)),
      top: isAbove ? above : Math.min(below, Math.max(box.top, visible.bottom - height - GAP)),
    };
  };
}

export function scrollerOf(editor: Editor): HTMLElement {
  return editor.view.dom.closest('[data-scroller]') as HTMLElement;
}

interface FloatingProps extends ComponentProps<'div'> {
  editor: Editor;
  placement: Placement;
}

/** Stays with a place in the text as it is edited and scrolled. Pressing its buttons leaves the caret alone. */
export function Floating({ editor, placement, className, ...rest }: FloatingProps): ReactElement {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const scroller = scrollerOf(editor);
    let frame = 0;
    const move = (): void => {
      const element = ref.current;
      if (!element?.offsetParent || editor.isDestroyed) return;
      const origin = element.offsetParent.getBoundingClientRect();
      const { left, top } = placement(element.getBoundingClientRect(), scroller.getBoundingClientRect());
      element.style.translate = `${Math.round(left - origin.left)}px ${Math.round(top - origin.top)}px`;
    };
    const moveSoon = (): void => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(move);
    };
    const listening = new AbortController();
    scroller.addEventListener('scroll', moveSoon, { capture: true, signal: listening.signal });
    addEventListener('resize', moveSoon, { signal: listening.signal });
    editor.on('transaction', moveSoon);
    move();
    return () => {
      cancelAnimationFrame(frame);
      listening.abort();
      editor.off('transaction', moveSoon);
    };
  }, [editor, placement]);

  const keepCaret: FloatingProps['onMouseDown'] = (event) => {
    if (!(event.target instanceof HTMLInputElement)) event.preventDefault();
  };
  return (
    <div ref={ref} {...rest} onMouseDownCapture={keepCaret} className={cx(styles.floating, className)} />
  );
}
