import { Check, type LucideIcon, RotateCcw, Unlink, X } from 'lucide-react';
import { memo, type ReactElement, type ReactNode, useEffect, useRef } from 'react';
import { type Move, transitionOf } from '../../common/comments/states.ts';
import type { Thread } from '../../common/operations/comments.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useAction } from '../api/index.ts';
import { Badge, Button, RelativeTime, toast } from '../ui/index.ts';
import { Comment } from './comment.tsx';
import { CommentBox } from './comment-box.tsx';
import { useKept } from './kept.ts';
import styles from './threads.module.css';

const MOVES: { move: Move; label: string; icon: LucideIcon }[] = [
  { move: 'accept', label: 'Accept', icon: Check },
  { move: 'dismiss', label: 'Dismiss', icon: X },
  { move: 'reopen', label: 'Reopen', icon: RotateCcw },
];

interface ThreadCardProps {
  resource: Resource;
  thread: Thread;
  isSelected: boolean;
  linkedCommentId: string | undefined;
  /** With nothing, it selects none. */
  onSelect(threadId?: string): void;
}

export function Quote({ text, isCode }: { text: string; isCode: boolean }): ReactElement {
  return (
    <span className={styles.quote} data-code={isCode || undefined} dir="auto">
      {text || 'Empty cell'}
    </span>
  );
}

/** Until it is selected, a thread shows only its first and last comments. */
export const ThreadCard = memo(function ThreadCard(props: ThreadCardProps): ReactElement {
  const { resource, thread, isSelected, linkedCommentId, onSelect } = props;
  const { comments } = thread;
  const card = useRef<HTMLElement>(null);
  const [unsent] = useKept(`reply:${thread.id}`);
  const hidden = isSelected ? 0 : Math.max(0, comments.length - 2);
  useEffect(() => {
    if (isSelected && !linkedCommentId) card.current?.scrollIntoView({ block: 'nearest' });
  }, [isSelected, linkedCommentId]);

  const shown: ReactNode[] = comments
    .toSpliced(1, hidden)
    .map((comment) => (
      <Comment
        key={comment.id}
        resource={resource}
        thread={thread}
        comment={comment}
        hasMenu={isSelected}
        isLinked={comment.id === linkedCommentId}
      />
    ));
  const more = (
    <li key="more" className={styles.note}>
      {hidden} more {hidden === 1 ? 'reply' : 'replies'}
    </li>
  );
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the keyboard has the quote's button, whose click comes here.
    <article
      ref={card}
      aria-label="Thread"
      className={styles.card}
      data-selected={isSelected || undefined}
      onClick={({ target }) => isSelected || (target as Element).closest('a') || onSelect(thread.id)}
    >
      <button
        type="button"
        className={styles.passage}
        aria-expanded={isSelected}
        data-orphaned={thread.orphaned || undefined}
      >
        <Quote text={thread.quote} isCode={thread.cellId !== null} />
      </button>
      <Status thread={thread} />
      <ol>{hidden > 0 ? shown.toSpliced(1, 0, more) : shown}</ol>
      {(isSelected || unsent !== null) && resource.actions.includes('comment') && (
        <CommentBox
          name={`reply:${thread.id}`}
          resourceId={resource.id}
          label="Reply"
          submitLabel="Send reply"
          send={(reply) => api.comments.reply({ id: resource.id, threadId: thread.id, ...reply })}
        />
      )}
      {isSelected && <Moves {...props} />}
    </article>
  );
});

function Status({
  thread: { state, orphaned, cellId, resolvedBy, resolvedAt },
}: {
  thread: Thread;
}): ReactNode {
  if (!orphaned && !resolvedAt) return null;
  return (
    <div className={styles.status}>
      {orphaned && (
        <Badge icon={Unlink}>{cellId ? 'Its cell was deleted' : 'Its text was changed or deleted'}</Badge>
      )}
      {resolvedAt && (
        <>
          <Badge tone={state === 'accepted' ? 'success' : 'neutral'} icon={state === 'accepted' ? Check : X}>
            {state === 'accepted' ? 'Accepted' : 'Dismissed'} by {resolvedBy?.name}
          </Badge>
          <RelativeTime at={resolvedAt} />
        </>
      )}
    </div>
  );
}

function Moves({ resource, thread, onSelect }: ThreadCardProps): ReactNode {
  const at = { id: resource.id, threadId: thread.id };
  const moving = useAction((move: Move) => api.comments[move](at), {
    invalidates: [api.comments.list],
    onSuccess({ state }) {
      if (state === 'open') return;
      onSelect();
      const isDecision = state === 'accepted' && resource.type === 'document';
      toast(isDecision ? 'Accepted as a decision' : `Thread ${state}`, {
        action: { label: 'Undo', run: () => moving.mutate('reopen') },
      });
    },
  });
  const offered = MOVES.filter(({ move }) => {
    const transition = transitionOf(thread.state, move);
    return transition && resource.actions.includes(transition.needs);
  });
  if (offered.length === 0) return null;
  return (
    <div className={styles.moves}>
      {offered.map(({ move, label, icon }) => (
        <Button
          key={move}
          size="sm"
          icon={icon}
          loading={moving.isPending && moving.variables === move}
          onClick={() => moving.mutate(move)}
        >
          {label}
        </Button>
      ))}
    </div>
  );
}
