import { useSearch } from '@tanstack/react-router';
import { MessagesSquare, Trash2 } from 'lucide-react';
import { Fragment, memo, type ReactElement, type RefObject, useEffect, useRef, useState } from 'react';
import type { ChatMessage } from '../../common/operations/comments.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useAction, useMe } from '../api/index.ts';
import { SidePanel } from '../shell/index.ts';
import {
  askToConfirm,
  Button,
  Callout,
  EmptyState,
  explain,
  IconButton,
  Loaded,
  Muted,
} from '../ui/index.ts';
import styles from './chat.module.css';
import { Composer } from './composer.tsx';
import { type Draft, NO_DRAFT } from './draft.ts';
import { useKept } from './kept.ts';
import { loadOlder, type Transcript, useChat } from './use-chat.ts';
import { type Outbox, useOutbox } from './use-outbox.ts';
import { Body, Byline } from './writing.tsx';

/** Messages of one author that are this close together share a byline. */
const RUN_MS = 5 * 60_000;

export function ChatPanel({ resource }: { resource: Resource }): ReactElement {
  const { id, actions } = resource;
  const chat = useChat(id);
  const outbox = useOutbox(id);
  const [draft, keeper] = useKept<Draft>(`chat:${id}`);
  const scroller = useRef<HTMLDivElement>(null);

  function send(): void {
    outbox.add(draft ?? NO_DRAFT);
    keeper.set(null);
    scroller.current?.scrollTo({ top: 0 });
  }

  function takeBack(): void {
    const { text, picks } = outbox.takeBack();
    keeper.set({ text: draft ? `${text}\n${draft.text}` : text, picks: { ...picks, ...draft?.picks } });
  }

  return (
    <SidePanel title="Chat" fill>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div ref={scroller} className={styles.scroller} role="log" aria-label="Messages" tabIndex={0}>
        <div>
          <Loaded query={chat}>
            {(transcript) => (
              <Messages resource={resource} transcript={transcript} isSending={outbox.unsent.length > 0} />
            )}
          </Loaded>
          <UnsentMessages outbox={outbox} onTakeBack={takeBack} />
        </div>
      </div>
      <footer className={styles.footer}>
        {actions.includes('comment') ? (
          <Composer
            resourceId={id}
            label="Message"
            submitLabel="Send"
            draft={draft ?? NO_DRAFT}
            focusKey={matchMedia('(pointer: coarse)').matches ? undefined : id}
            onChange={(next) => keeper.set(next.text ? next : null)}
            onSubmit={send}
          />
        ) : (
          <Muted>You may read this chat. To write in it, ask the owner to let you comment.</Muted>
        )}
      </footer>
    </SidePanel>
  );
}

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
  if (before?.author.id !== message.author.id || before.assistant?.id !== message.assistant?.id) return false;
  return Date.parse(message.createdAt) - Date.parse(before.createdAt) < RUN_MS;
}

interface MessagesProps {
  resource: Resource;
  transcript: Transcript;
  isSending: boolean;
}

function Messages({ resource, transcript, isSending }: MessagesProps): ReactElement {
  const { messages, olderCursor, readUpTo } = transcript;
  const me = useMe();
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
        description="Talk about this document here. @ mentions someone, and # links a notebook or another document."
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
    const question = {
      title: 'Delete this message?',
      description: 'This cannot be undone.',
      confirmLabel: 'Delete',
    };
    if (await askToConfirm(question)) deleting.mutate({ id: documentId, messageId: message.id });
  }
  return (
    <article
      ref={isLinked ? reveal : undefined}
      className={styles.message}
      data-first={hasByline || undefined}
      data-linked={isLinked || undefined}
    >
      {hasByline && <Byline writing={message} assistant={message.assistant} />}
      <Body writing={message} />
      {mayDelete && <IconButton size="sm" icon={Trash2} label="Delete message" onClick={remove} />}
    </article>
  );
});

function UnsentMessages({ outbox, onTakeBack }: { outbox: Outbox; onTakeBack(): void }): ReactElement {
  return (
    <>
      {outbox.unsent.map(({ key, draft }) => (
        <p key={key} className={styles.unsent}>
          {draft.text}
        </p>
      ))}
      {outbox.error !== undefined && outbox.unsent.length > 0 && (
        <Callout tone="danger" title="Not sent" className={styles.failure}>
          {explain(outbox.error).message}
          <div className={styles.remedies}>
            <Button size="sm" onClick={outbox.retry}>
              Try again
            </Button>
            <Button size="sm" variant="ghost" onClick={onTakeBack}>
              Edit
            </Button>
          </div>
        </Callout>
      )}
    </>
  );
}
