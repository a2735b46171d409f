import type { EditorState } from '@tiptap/pm/state';
import type { EditorView } from '@tiptap/pm/view';

/** In characters, roughly. */
const LONG_DOCUMENT = 30_000;

/** In a long document, the blocks that are out of sight are not laid out. */
export function isLong({ doc }: EditorState): boolean {
  return doc.content.size > LONG_DOCUMENT;
}

/**
 * Chromium's autofill lays out the block around every text field, one at a time. It passes over buttons, so the
 * field is one until it is seen or focused. Returns what stops the waiting.
 */
export function restUntilSeen(field: HTMLInputElement): () => void {
  const wake = (): void => {
    field.type = 'text';
  };
  field.type = 'button';
  field.addEventListener('focus', wake, { once: true });
  return whenSeen(field, wake);
}

const SPARE_BLOCKS = 8;

const waiting = new WeakMap<Element, () => void>();
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    watcher.unobserve(target);
    waiting.get(target)?.();
  }
});

/** Calls `seen` once, when the element comes into sight. Returns what stops the waiting. */
export function whenSeen(element: Element, seen: () => void): () => void {
  waiting.set(element, seen);
  watcher.observe(element);
  return () => watcher.unobserve(element);
}

/** The top-level blocks around those in sight, or undefined if `current` still holds those with room to spare. */
export function blocksNearSight(view: EditorView, current: [number, number]): [number, number] | undefined {
  const { children } = view.dom;
  const indexAt = (top: number): number => {
    let [low, high] = [0, children.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((children[middle] as Element).getBoundingClientRect().top <= top) low = middle;
      else high = middle - 1;
    }
    return view.state.doc.resolve(view.posAtDOM(view.dom, low)).index(0);
  };
  const [first, last] = [indexAt(0), indexAt(innerHeight)];
  if (
    current[0] <= Math.max(0, first - SPARE_BLOCKS) &&
    last + SPARE_BLOCKS <= current[1] &&
    current[1] < Infinity
  )
    return undefined;
  return [first - 3 * SPARE_BLOCKS, last + 3 * SPARE_BLOCKS];
}

export function afterPaint(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}
