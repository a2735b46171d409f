import type { EditorView } from '@tiptap/pm/view';
import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import type { BlockMark } from '../../../common/operations/blocks.ts';
import { api, useAction, useApi } from '../../api/index.ts';
import { labelsIn } from './decorations.ts';

/** A label that is in view at two checks in a row has been seen. */
const CHECK_MS = 1000;

/** The marks to show. Those that have been seen stay for this visit, so that none vanishes as it is being read. */
export function useMarks(id: string, view: EditorView): { marks: BlockMark[]; clear(): void } {
  const unseen = useApi(api.blocks.marks, { id }, { watch: id }).data?.items;
  const [seenHere, setSeenHere] = useState<BlockMark[]>([]);
  const marks = useMemo(
    () => [...new Map([...seenHere, ...(unseen ?? [])].map((mark) => [mark.blockId, mark])).values()],
    [seenHere, unseen],
  );
  // If recording fails, the marks are still unseen, and the next check tries again.
  const recording = useAction(api.blocks.markSeen, { invalidates: [api.blocks.marks], inlineError: true });
  const clearing = useAction(api.blocks.markSeen, {
    invalidates: [api.blocks.marks],
    onSuccess: () => setSeenHere([]),
  });

  const inViewBefore = useRef(new Set<string>());
  const check = useEffectEvent(() => {
    const inView = idsInView(view);
    const seen = unseen?.filter((mark) => inView.has(mark.id) && inViewBefore.current.has(mark.id)) ?? [];
    inViewBefore.current = inView;
    if (seen.length === 0 || recording.isPending || clearing.isPending) return;
    setSeenHere((earlier) => [...new Set([...earlier, ...seen])]);
    recording.mutate({ id, marks: seen.map((mark) => mark.id) });
  });
  const hasUnseen = Boolean(unseen?.length);
  useEffect(() => {
    const timer = hasUnseen ? setInterval(check, CHECK_MS) : undefined;
    return () => clearInterval(timer);
  }, [hasUnseen]);

  return { marks, clear: () => clearing.mutate({ id, marks: unseen?.map((mark) => mark.id) ?? [] }) };
}

function idsInView(view: EditorView): Set<string> {
  const frame = view.dom.closest('[data-scroller]')?.getBoundingClientRect();
  if (document.hidden || !frame) return new Set();
  const visible = labelsIn(view).filter((label) => {
    const { top } = label.getBoundingClientRect();
    return top >= frame.top && top < frame.bottom;
  });
  return new Set(visible.flatMap((label) => label.dataset.marks?.split(' ') ?? []));
}
