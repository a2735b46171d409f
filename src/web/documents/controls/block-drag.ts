import type { Editor } from '@tiptap/core';
import type { ResolvedPos } from '@tiptap/pm/model';
import { element } from '../editor/elements.ts';
import { firstPlaceIn, moveBlock } from '../editor/moving.ts';
import styles from './controls.module.css';
import { scrollerOf } from './floating.tsx';

/** A press that moves less than this is a click. */
const SLACK = 4;
const SCROLL_MARGIN = 60;

/** The place just before the node that an element shows, unless someone has removed it. */
export function placeOf({ view, state }: Editor, block: Element): ResolvedPos | undefined {
  const parent = block.parentNode;
  if (!parent || !view.dom.contains(block)) return undefined;
  return state.doc.resolve(view.posAtDOM(parent, [...parent.childNodes].indexOf(block)));
}

/** The gap between a block's siblings that is nearest to a height on the screen. */
function gapAt({ view }: Editor, $block: ResolvedPos, y: number): { index: number; top: number } {
  const boxOf = (index: number): DOMRect =>
    (view.nodeDOM($block.posAtIndex(index)) as Element).getBoundingClientRect();
  const count = $block.parent.childCount;
  let [low, high] = [firstPlaceIn($block.parent), count];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const { top, height } = boxOf(middle);
    if (top + height / 2 < y) low = middle + 1;
    else high = middle;
  }
  const above = low > 0 ? boxOf(low - 1).bottom : boxOf(0).top - SLACK;
  return { index: low, top: (above + (low < count ? boxOf(low).top : above + SLACK)) / 2 };
}

/** Follows a pointer that has pressed a block's handle, until it drops the block, clicks, or Escape is pressed. */
export function dragBlock(editor: Editor, block: Element, startY: number, onClick: () => void): void {
  const listening = new AbortController();
  const { signal } = listening;
  const scroller = scrollerOf(editor);
  const line = element('div', { className: styles.dropLine });
  let fading: Animation | undefined;
  let y = startY;

  const follow = (): void => {
    const $block = !signal.aborted && !editor.isDestroyed && placeOf(editor, block);
    if (!$block) {
      stop();
      return;
    }
    const { top, bottom } = scroller.getBoundingClientRect();
    scroller.scrollTop +=
      (Math.min(0, y - top - SCROLL_MARGIN) + Math.max(0, y - bottom + SCROLL_MARGIN)) / 3;
    const { left, width } = block.getBoundingClientRect();
    line.style.cssText = `left: ${left}px; width: ${width}px; top: ${gapAt(editor, $block, y).top}px`;
    requestAnimationFrame(follow);
  };
  const stop = (): void => {
    listening.abort();
    line.remove();
    fading?.cancel();
  };
  const move = ({ clientY }: PointerEvent): void => {
    y = clientY;
    if (fading || Math.abs(y - startY) < SLACK) return;
    // A style or attribute would make ProseMirror draw the block again.
    fading = block.animate({ opacity: 0.35 }, { duration: 100, fill: 'forwards' });
    document.body.append(line);
    follow();
  };
  const drop = (): void => {
    stop();
    const $block = placeOf(editor, block);
    if (!fading) onClick();
    else if ($block) moveBlock(editor.view, $block, gapAt(editor, $block, y).index);
  };
  addEventListener('pointermove', move, { signal });
  addEventListener('pointerup', drop, { signal });
  addEventListener('pointercancel', stop, { signal });
  addEventListener('keydown', ({ key }) => key === 'Escape' && stop(), { signal });
}
