import type { EditorState } from '@tiptap/pm/state';
import type { EditorView } from '@tiptap/pm/view';

/** In characters, roughly. */
const LONG_DOCUMENT = 30_000;

/** The first and last index of the blocks that a long document is taken to show when it opens. */
export const FIRST_BLOCKS: [number, number] = [0, 40];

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

/** The first and last index of the top-level blocks that are in sight. */
export function blocksInSight(view: EditorView): [number, number] {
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
  return [indexAt(0), indexAt(innerHeight)];
}

export function afterPaint(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}
