import { Lock } from 'lucide-react';
import { type MouseEvent, memo, type ReactElement, type ReactNode, useState } from 'react';
import { flushSync } from 'react-dom';
import { api, useApi } from '../../api/index.ts';
import { Button, ConversationScroller, cx, EmptyState, SkeletonRows, Spinner } from '../../ui/index.ts';
import type { Entry } from './entries.ts';
import { Ending, Fold, Message, Reply, StreamedWords } from './prose.tsx';
import { ToolCall } from './tool-call.tsx';
import styles from './transcript.module.css';
import { type FollowedLog, useChatLog } from './use-chat-log.ts';

/** A long chat opens with its latest entries. */
const FIRST_SHOWN = 150;

interface TranscriptProps {
  chatId: string;
  /** For a turn inside another conversation: no scrolling of its own, and none of the messages that it was sent. */
  inline?: boolean;
  /** Shown while the chat has no message. */
  empty?: ReactNode;
}

/** A chat as it happens. Only its owner is offered its controls. */
export function Transcript(props: TranscriptProps): ReactElement {
  return <Followed key={props.chatId} {...props} />;
}

function Followed({ chatId, inline = false, empty }: TranscriptProps): ReactNode {
  const log = useChatLog(chatId);
  const { data: chat, isPending } = useApi(api.chats.get, { id: chatId });
  // A long log comes in several frames, and only its end is to be drawn.
  const [isLoaded, setIsLoaded] = useState(false);
  if (!isLoaded && !isPending && log.link !== 'connecting' && log.cursor >= (chat?.head ?? 0))
    setIsLoaded(true);
  if (log.link === 'refused')
    return (
      <div className={styles.standIn}>
        <EmptyState
          icon={Lock}
          title="This chat is not available"
          description="It was deleted, or is no longer shared with you."
        />
      </div>
    );
  if (!isLoaded)
    return inline ? (
      <Spinner label="Loading" />
    ) : (
      <div className={styles.standIn}>
        <SkeletonRows />
      </div>
    );
  if (log.cursor === 0 && empty) return empty;
  const isOwner = chat?.actions.includes('steer') ?? false;
  const body = <Body log={log} chatId={chatId} inline={inline} isOwner={isOwner} />;
  const sent = log.queued.at(-1)?.message ?? log.entries.findLast(({ type }) => type === 'message');
  return inline ? (
    body
  ) : (
    <ConversationScroller
      label="Transcript"
      content={log}
      latest={log.state === 'waiting' ? 'Waiting for a response' : undefined}
      sent={isOwner ? sent : undefined}
    >
      {body}
    </ConversationScroller>
  );
}

interface Viewing {
  chatId: string;
  isOwner: boolean;
  inline: boolean;
}

function Body({ log, ...viewing }: Viewing & { log: FollowedLog }): ReactElement {
  const { entries, streaming, queued, state, link } = log;
  const last = entries.at(-1);
  const isThinking =
    state === 'working' && streaming.length === 0 && !(last?.type === 'call' && !last.result);
  return (
    <div className={cx(styles.entries, viewing.inline && styles.inline)}>
      <Entries entries={entries} {...viewing} />
      {[...streaming.entries()].map(([position, words]) => (
        <StreamedWords key={position} words={words} isLast={position === streaming.length - 1} />
      ))}
      {queued.map(({ seq, message }) => (
        <Message key={seq} chatId={viewing.chatId} message={message} isQueued />
      ))}
      <p role="status" className={styles.status}>
        {(isThinking || link === 'dropped') && (
          <>
            <Spinner />
            {link === 'dropped' ? 'Reconnecting…' : 'Working…'}
          </>
        )}
      </p>
    </div>
  );
}

const Entries = memo(function Entries({ entries, ...viewing }: Viewing & { entries: Entry[] }): ReactElement {
  const [first, setFirst] = useState(Math.max(0, entries.length - FIRST_SHOWN));
  function showEarlier({ currentTarget }: MouseEvent): void {
    const wasFirst = currentTarget.nextElementSibling;
    flushSync(() => setFirst(Math.max(0, first - FIRST_SHOWN)));
    wasFirst?.scrollIntoView({ block: 'center' });
  }
  return (
    <>
      {first > 0 && (
        <Button size="sm" onClick={showEarlier}>
          Show earlier
        </Button>
      )}
      {[...entries.slice(first).entries()].map(([offset, entry]) => (
        <EntryView key={first + offset} entry={entry} isLast={entry === entries.at(-1)} {...viewing} />
      ))}
    </>
  );
});

const EntryView = memo(function EntryView(props: Viewing & { entry: Entry; isLast: boolean }): ReactNode {
  const { entry, isLast, chatId, isOwner, inline } = props;
  switch (entry.type) {
    case 'message':
      return !inline && <Message chatId={chatId} message={entry} />;
    case 'text':
      return <Reply text={entry.text} />;
    case 'reasoning':
      return <Fold kind="reasoning" label="Reasoning" text={entry.text} />;
    case 'summary':
      return (
        <Fold kind="summary" label="Earlier messages were summarised to fit the model" text={entry.text} />
      );
    case 'call':
      return (
        <ToolCall call={entry} chatId={chatId} isOwner={isOwner}>
          {entry.subagents?.chats.map(({ id, name }) => (
            <Fold key={id} kind="subagent" label={name}>
              <Transcript chatId={id} inline />
            </Fold>
          ))}
        </ToolCall>
      );
    case 'note':
      return <p className={styles.notice}>{entry.text}</p>;
    case 'retry':
      return (
        <p className={styles.notice}>
          {isLast ? `Trying again in ${Math.ceil(entry.waitMs / 1000)} s` : 'Tried again'} · {entry.reason}
        </p>
      );
    case 'turn-ended':
      return <Ending ending={entry} chatId={chatId} mayGoOn={isOwner && isLast && !inline} />;
  }
});
