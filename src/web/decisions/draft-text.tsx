import { type ComponentProps, type ReactElement, useLayoutEffect, useRef } from 'react';
import type * as Y from 'yjs';
import { draftsOf, textOf, writeText } from '../../common/decisions/drafts.ts';
import { MAX_ANSWER_LENGTH } from '../../common/decisions/limits.ts';
import { Textarea } from '../ui/index.ts';

interface DraftTextProps extends ComponentProps<'textarea'> {
  doc: Y.Doc;
  questionId: string;
}

/** A text box that several people type in at once. Each keeps their caret. */
export function DraftText({ doc, questionId, ...rest }: DraftTextProps): ReactElement {
  const ref = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const box = ref.current as HTMLTextAreaElement;
    const drafts = draftsOf(doc);
    const follow = (events: Y.YEvent<Y.AbstractType<unknown>>[]): void => {
      const shared = textOf(drafts.get(questionId));
      const text = shared?.toString() ?? '';
      if (box.value === text) return;
      const delta = events.find(({ target }) => target === shared)?.delta ?? [];
      const [start, end] = [movedBy(delta, box.selectionStart), movedBy(delta, box.selectionEnd)];
      box.value = text;
      if (document.activeElement === box) box.setSelectionRange(start, end);
    };
    follow([]);
    drafts.observeDeep(follow);
    return () => drafts.unobserveDeep(follow);
  }, [doc, questionId]);
  return (
    <Textarea
      ref={ref}
      maxLength={MAX_ANSWER_LENGTH}
      onChange={({ target }) => writeText(doc, questionId, target.value, target.selectionEnd)}
      {...rest}
    />
  );
}

/** What a peer inserts exactly at the caret goes after it, so that two people's letters do not alternate. */
function movedBy(delta: Y.YTextEvent['delta'], offset: number): number {
  let [read, moved] = [0, offset];
  for (const { retain = 0, insert = '', delete: removed = 0 } of delta) {
    if (read >= offset) break;
    moved += String(insert).length - Math.min(removed, offset - read);
    read += retain + removed;
  }
  return moved;
}
