import { MessageSquarePlus } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useMemo, useState } from 'react';
import { MAX_PASSAGE_LENGTH, MAX_PASSAGE_PARTS } from '../../../common/comments/limits.ts';
import type { Thread } from '../../../common/operations/comments.ts';
import {
  COMMENT_KEYS,
  useCommentKeys,
  useNewThread,
  useThreadPlace,
  useThreads,
} from '../../comments/index.ts';
import { Avatar, Button, cx, Tooltip, toast } from '../../ui/index.ts';
import type { OpenDocument } from '../additions.ts';
import controls from '../controls/controls.module.css';
import { beside, Floating } from '../controls/floating.tsx';
import styles from './commenting.module.css';
import { Highlights, type Passage } from './highlights.ts';
import { selectedPassage } from './texts.ts';

/** What starts a thread on the selection; undefined for someone who may not comment. */
function useStart({ resource, room, editor }: OpenDocument): (() => void) | undefined {
  const { begin } = useNewThread(resource.id);
  function start(): void {
    const passage = selectedPassage(room.doc, editor.state);
    if (!passage) toast('Select some text to comment on');
    else if (passage.quote.length > MAX_PASSAGE_LENGTH || passage.ranges.length > MAX_PASSAGE_PARTS)
      toast('That is too much to comment on at once', { description: 'Select less.' });
    else {
      editor.commands.setTextSelection(editor.state.selection.to);
      begin(passage);
    }
  }
  return resource.actions.includes('comment') ? start : undefined;
}

export function CommentButton(opened: OpenDocument): ReactNode {
  const start = useStart(opened);
  if (!start) return null;
  return (
    <Tooltip label="Comment" shortcut={COMMENT_KEYS}>
      <Button
        variant="ghost"
        icon={MessageSquarePlus}
        aria-label="Comment"
        className={styles.start}
        onClick={start}
      >
        {!opened.room.canEdit && 'Comment'}
      </Button>
    </Tooltip>
  );
}

function useHighlights(
  { resource, room, editor }: OpenDocument,
  threads: Thread[] | undefined,
): Highlights | undefined {
  const { threadId } = useThreadPlace();
  const { begun } = useNewThread(resource.id);
  const [highlights, setHighlights] = useState<Highlights>();
  useEffect(() => {
    // Without them, threads are still in their panel.
    if (!('highlights' in CSS)) return;
    const made = new Highlights(editor, room.doc);
    setHighlights(made);
    return () => made.destroy();
  }, [editor, room.doc]);

  useEffect(() => {
    const shown = threads?.filter(({ id, state }) => state === 'open' || id === threadId) ?? [];
    const passages: Passage[] = [
      ...shown.flatMap(({ id, ranges }) =>
        ranges.map((range) => ({ id, range, isSelected: id === threadId })),
      ),
      ...(begun?.ranges.map((range) => ({ id: '', range, isSelected: true })) ?? []),
    ];
    highlights?.show(passages);
  }, [highlights, threads, threadId, begun]);

  const selected = threads?.find(({ id }) => id === threadId);
  const reveal = useEffectEvent(() => selected?.ranges[0] && highlights?.reveal(selected.ranges[0]));
  const selectedId = highlights && selected?.id;
  useEffect(() => {
    if (selectedId) reveal();
  }, [selectedId]);
  return highlights;
}

/** Highlights passages, and opens the thread of one that is clicked. A writer, who may only be placing the caret, gets a preview first. */
export function Commenting(opened: OpenDocument): ReactNode {
  const { resource, room, editor } = opened;
  const threads = useThreads(resource.id).data?.items;
  const { isOpen, show } = useThreadPlace();
  const highlights = useHighlights(opened, threads);
  const [previewed, setPreviewed] = useState<{ id: string; range: Range }>();
  useCommentKeys(useStart(opened));

  const follow = useEffectEvent(({ clientX, clientY }: MouseEvent) => {
    const hit = getSelection()?.isCollapsed ? highlights?.at(clientX, clientY) : undefined;
    if (hit && (isOpen || !room.canEdit || !hit.id)) show(hit.id || undefined);
    else setPreviewed(hit);
  });
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    editor.view.dom.addEventListener('click', (event) => follow(event), { signal });
    for (const name of ['keydown', 'beforeinput', 'blur']) {
      editor.view.dom.addEventListener(name, () => setPreviewed(undefined), { signal });
    }
    return () => listening.abort();
  }, [editor]);

  const placement = useMemo(
    () => previewed && beside(() => previewed.range.getBoundingClientRect(), 'below'),
    [previewed],
  );
  const thread = previewed && threads?.find(({ id }) => id === previewed.id);
  const first = thread?.comments.find(({ deleted }) => !deleted);
  if (!placement || !thread || !first || isOpen) return null;
  return (
    <Floating editor={editor} placement={placement} className={cx(controls.surface, styles.preview)}>
      <Button
        variant="ghost"
        aria-label="Open thread"
        onClick={() => {
          setPreviewed(undefined);
          show(thread.id);
        }}
      >
        <Avatar person={first.author} size={20} />
        <span className={styles.text}>{thread.text}</span>
        {thread.comments.length > 1 && <span className={styles.count}>+{thread.comments.length - 1}</span>}
      </Button>
    </Floating>
  );
}
