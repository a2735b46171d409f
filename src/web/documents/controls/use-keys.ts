import type { Editor } from '@tiptap/core';
import { useEffect, useEffectEvent } from 'react';

/** Offers the editor's keys to `handle` first. A key for which it answers true goes no further. */
export function useKeys(editor: Editor, handle: (event: KeyboardEvent) => boolean): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent): void => {
    if (event.isComposing || event.target !== editor.view.dom || !handle(event)) return;
    event.preventDefault();
    event.stopPropagation();
  });
  useEffect(() => {
    const frame = editor.view.dom.parentElement;
    frame?.addEventListener('keydown', onKeyDown, true);
    return () => frame?.removeEventListener('keydown', onKeyDown, true);
  }, [editor]);
}
