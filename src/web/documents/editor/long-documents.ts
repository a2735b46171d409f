import type { EditorState } from '@tiptap/pm/state';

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
    observer.disconnect();
  };
  const observer = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) wake();
  });
  field.type = 'button';
  field.addEventListener('focus', wake, { once: true });
  observer.observe(field);
  return () => observer.disconnect();
}

export function afterPaint(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}
