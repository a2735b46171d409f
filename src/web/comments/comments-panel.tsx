import { MessageSquare } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import { QUOTE_LENGTH } from '../../common/comments/limits.ts';
import type { Locator, Thread } from '../../common/operations/comments.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { shortened } from '../../common/words.ts';
import { api, useMe } from '../api/index.ts';
import { SidePanel } from '../shell/index.ts';
import { Button, Callout, EmptyState, Kbd, Loaded, SegmentedControl } from '../ui/index.ts';
import { CommentBox } from './comment-box.tsx';
import { type NewThread, useNewThread } from './new-thread.ts';
import { useThreadPlace } from './place.ts';
import { COMMENT_KEYS } from './shortcut.ts';
import { Quote, ThreadCard } from './thread-card.tsx';
import styles from './threads.module.css';
import { useThreads } from './use-threads.ts';

export interface CommentsPanelProps {
  resource: Resource;
  /** Puts threads in the order of the text. It is called again when it, or a thread, changes. */
  arrange(threads: Thread[]): Thread[];
  /** Resolves once the server has everything typed in the room. */
  whenSaved(): Promise<void>;
  /** Called when a new thread is sent or cancelled, to give the focus back. */
  onDone?(): void;
}

const PAGE = 50;

const FILTERS = {
  open: { label: 'Open', empty: 'No open threads', keeps: ({ state }: Thread) => state === 'open' },
  mine: {
    label: 'For you',
    empty: 'No open thread involves you',
    keeps: ({ state, comments }: Thread, myId: string) =>
      state === 'open' &&
      comments.some(({ author, mentions }) => [author, ...mentions].some(({ id }) => id === myId)),
  },
  accepted: {
    label: 'Accepted',
    empty: 'No accepted threads',
    keeps: ({ state }: Thread) => state === 'accepted',
  },
  dismissed: {
    label: 'Dismissed',
    empty: 'No dismissed threads',
    keeps: ({ state }: Thread) => state === 'dismissed',
  },
};
type Filter = keyof typeof FILTERS;

const OPTIONS = Object.entries(FILTERS).map(([value, { label }]) => ({ value: value as Filter, label }));

/** The threads of a document or a notebook. */
export function CommentsPanel(props: CommentsPanelProps): ReactElement {
  const threads = useThreads(props.resource.id);
  const { begun } = useNewThread(props.resource.id);
  const { show } = useThreadPlace();
  const [filter, setFilter] = useState<Filter>('open');
  function choose(next: Filter): void {
    setFilter(next);
    show();
  }
  return (
    <SidePanel title="Comments" fill>
      <SegmentedControl
        label="Threads to show"
        className={styles.filters}
        value={filter}
        onChange={choose}
        options={OPTIONS}
      />
      <div className={styles.list}>
        {begun && <NewThreadCard {...props} begun={begun} />}
        <Loaded query={threads}>
          {({ items }) => (
            <ThreadList key={filter} {...props} threads={items} filter={filter} isWriting={begun !== null} />
          )}
        </Loaded>
      </div>
    </SidePanel>
  );
}

function locatorOf({ quote, ranges, cellId }: NewThread): Locator {
  const [first, last] = [ranges[0]?.first, ranges.at(-1)?.last];
  return first && last ? { quote, range: { first, last } } : { cell: cellId ?? undefined };
}

function NewThreadCard({
  resource: { id },
  begun,
  whenSaved,
  onDone,
}: CommentsPanelProps & { begun: NewThread }): ReactElement {
  const { end } = useNewThread(id);
  const { show } = useThreadPlace();
  function finish(threadId?: string): void {
    end();
    show(threadId);
    onDone?.();
  }
  return (
    <article aria-label="New thread" className={styles.card} data-selected>
      <div className={styles.passage}>
        <Quote text={shortened(begun.quote, QUOTE_LENGTH)} isCode={begun.cellId !== null} />
      </div>
      <CommentBox
        name={`thread:${id}`}
        resourceId={id}
        label="Add a comment"
        submitLabel="Send comment"
        focusKey={begun}
        send={(comment) => whenSaved().then(() => api.comments.add({ id, ...locatorOf(begun), ...comment }))}
        onSent={(thread) => finish(thread.id)}
        onCancel={() => finish()}
      />
    </article>
  );
}

interface ThreadListProps extends CommentsPanelProps {
  threads: Thread[];
  filter: Filter;
  isWriting: boolean;
}

/** The selected thread is listed whatever the filter, so a link finds it, and it stays if someone else closes it. */
function ThreadList({ resource, arrange, threads, filter, isWriting }: ThreadListProps): ReactElement {
  const me = useMe();
  const { threadId, commentId, show } = useThreadPlace();
  const [count, setCount] = useState(PAGE);
  const arranged = useMemo(() => arrange(threads), [arrange, threads]);
  const kept = arranged.filter((thread) => thread.id === threadId || FILTERS[filter].keeps(thread, me.id));
  const selectedIndex = kept.findIndex(({ id }) => id === threadId);
  const needed = Math.ceil((selectedIndex + 2) / PAGE) * PAGE;
  if (needed > count) setCount(needed);
  return (
    <>
      {threadId && selectedIndex < 0 && <Callout title="That thread was deleted." />}
      {kept.length === 0 && !isWriting && <NoThreads resource={resource} filter={filter} />}
      {kept.slice(0, count).map((thread) => (
        <ThreadCard
          key={thread.id}
          resource={resource}
          thread={thread}
          isSelected={thread.id === threadId}
          linkedCommentId={thread.id === threadId ? commentId : undefined}
          onSelect={show}
        />
      ))}
      {kept.length > count && (
        <Button variant="ghost" onClick={() => setCount(count + PAGE)}>
          Show more ({kept.length - count})
        </Button>
      )}
    </>
  );
}

function NoThreads({ resource, filter }: { resource: Resource; filter: Filter }): ReactElement {
  const hint = filter === 'open' && resource.actions.includes('comment') && (
    <>
      Select {resource.type === 'document' ? 'some text' : 'a cell'} and press Comment, or{' '}
      <Kbd keys={COMMENT_KEYS} />
    </>
  );
  return <EmptyState icon={MessageSquare} title={FILTERS[filter].empty} description={hint} />;
}
