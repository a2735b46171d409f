import { useSearch } from '@tanstack/react-router';
import { MessagesSquare, Trash2 } from 'lucide-react';
import { Fragment, memo, type ReactElement, type RefObject, useEffect, useRef, useState } from 'react';
import type { ChatMessage } from '../../common/operations/comments.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useAction, useMe } from '../api/index.ts';
import { PlannerAnswer, useMayAskPlanner } from '../planner/index.ts';
import { Button, EmptyState, IconButton } from '../ui/index.ts';
import styles from './chat.module.css';
import { loadOlder, type Transcript } from './use-chat.ts';
import { askToDelete, Body, Byline } from './writing.tsx';

/** Messages of one author that are this close together share a byline. */
const RUN_MS = 5 * 60_000;

/** Marks messages as read while the end of the chat is in sight. Put the ref at that end. */
function useReading(id: string, { messages, unread }: Transcript): RefObject<HTMLDivElement | null> {
  const end = useRef<HTMLDivElement>(null);
  const { mutate } = useAction(api.chat.markRead, { inlineError: true });
  const upTo = unread > 0 ? messages.at(-1)?.position : undefined;
  useEffect(() => {
    if (upTo === undefined || !end.current) return;
    // A hidden tab is not drawn, and so reports nothing until it is shown.
    const observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) mutate({ id, upTo });
    });
    observer.observe(end.current);
    return () => observer.disconnect();
  }, [id, upTo, mutate]);
  return end;
}

function follows(before: ChatMessage | undefined, message: ChatMessage): boolean {
  if (before?.author.id !== message.author.id || before.assistant || message.assistant) return false;
  return Date.parse(message.createdAt) - Date.parse(before.createdAt) < RUN_MS;
}

interface MessagesProps {
  resource: Resource;
  transcript: Transcript;
  isSending: boolean;
}

export function Messages({ resource, transcript, isSending }: MessagesProps): ReactElement {
  const { messages, olderCursor, readUpTo } = transcript;
  const me = useMe();
  const mayAsk = useMayAskPlanner(resource);
  const end = useReading(resource.id, transcript);
  const { message: linkedId }: { message?: string } = useSearch({ strict: false });
  const [firstNewId] = useState(
    () =>
      messages.find(
        ({ position, author, assistant }) => position > readUpTo && (assistant || author.id !== me.id),
      )?.id,
  );
  const { mutate: showOlder, isPending } = useAction(() => loadOlder(resource.id));
  // Ids sort by time.
  const isLinkedOlder = linkedId !== undefined && linkedId < (messages[0]?.id ?? '');
  useEffect(() => {
    if (isLinkedOlder && olderCursor) showOlder();
  }, [isLinkedOlder, olderCursor, showOlder]);

  if (messages.length === 0 && !isSending) {
    return (
      <EmptyState
        icon={MessagesSquare}
        title="No messages yet"
        description={`Talk about this document here. @ mentions someone, and # links a notebook or another document.${mayAsk ? ' Write to @planner to have it read the code, draft and revise.' : ''}`}
      />
    );
  }
  return (
    <>
      {olderCursor && (
        <Button
          size="sm"
          variant="ghost"
          className={styles.older}
          loading={isPending}
          onClick={() => showOlder()}
        >
          Show earlier messages
        </Button>
      )}
      {messages.map((message, index) => (
        <Fragment key={message.id}>
          {message.id === firstNewId && <div className={styles.divider}>New</div>}
          <Message
            documentId={resource.id}
            message={message}
            hasByline={message.id === firstNewId || !follows(messages[index - 1], message)}
            isLinked={message.id === linkedId}
            mayDelete={
              message.author.id === me.id && !message.deleted && resource.actions.includes('comment')
            }
          />
        </Fragment>
      ))}
      <div ref={end} />
    </>
  );
}

interface MessageProps {
  documentId: string;
  message: ChatMessage;
  hasByline: boolean;
  isLinked: boolean;
  mayDelete: boolean;
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'center' });
}

const Message = memo(function Message(props: MessageProps): ReactElement {
  const { documentId, message, hasByline, isLinked, mayDelete } = props;
  const deleting = useAction(api.chat.delete);
  async function remove(): Promise<void> {
    if (await askToDelete('message')) deleting.mutate({ id: documentId, messageId: message.id });
  }
  return (
    <article
      ref={isLinked ? reveal : undefined}
      className={styles.message}
      data-first={hasByline || undefined}
      data-linked={isLinked || undefined}
    >
      {hasByline && <Byline writing={message} assistant={message.assistant} />}
      {message.assistant && !message.deleted ? (
        <PlannerAnswer message={message} />
      ) : (
        <Body writing={message} />
      )}
      {mayDelete && <IconButton size="sm" icon={Trash2} label="Delete message" onClick={remove} />}
    </article>
  );
});
