import { Brain, ChevronRight, MessagesSquare } from 'lucide-react';
import { memo, type ReactElement, useState } from 'react';
import type { Run } from '../../../common/operations/runs.ts';
import { isLive } from '../../../common/runs/states.ts';
import { Markdown } from '../../markdown/index.ts';
import {
  Avatar,
  Badge,
  Button,
  Callout,
  ConversationScroller,
  EmptyState,
  Loaded,
  MessageText,
} from '../../ui/index.ts';
import { useMessages } from '../run-composer.tsx';
import styles from './conversation.module.css';
import type { Entry, Transcript } from './entries.ts';
import { ToolCall } from './tool-call.tsx';
import { TurnBar } from './turn-bar.tsx';
import { useTranscript } from './use-transcript.ts';

/** A long conversation opens with its latest entries. */
const FIRST_SHOWN = 200;

type Sender = { id: string; name: string };

export function Conversation({ run }: { run: Run }): ReactElement {
  const transcript = useTranscript(run);
  if (!transcript.data) return <Loaded query={transcript}>{() => null}</Loaded>;
  if (transcript.data.cursor > 0) return <Thread run={run} transcript={transcript.data} />;
  return isLive(run.state) ? (
    <EmptyState
      icon={MessagesSquare}
      title="Not started yet"
      description="What the agent says and does will appear here."
    />
  ) : (
    <EmptyState
      icon={MessagesSquare}
      title="No conversation"
      description="The run ended before its agent started."
    />
  );
}

function Thread({ run, transcript }: { run: Run; transcript: Transcript }): ReactElement {
  const { entries, queued, plan, turnStart } = transcript;
  const [first, setFirst] = useState(Math.max(0, entries.length - FIRST_SHOWN));
  const messages = useMessages(run);
  const senderOf = (id: string): Sender | undefined =>
    id === 'task' ? run.owner : messages.find((message) => message.id === id)?.sender;
  const shared = { runId: run.id, isRunLive: isLive(run.state), canSteer: run.actions.includes('steer') };
  return (
    <div className={styles.conversation}>
      <ConversationScroller label="Conversation" content={transcript}>
        <div className={styles.entries}>
          {first > 0 && (
            <Button size="sm" onClick={() => setFirst(Math.max(0, first - FIRST_SHOWN))}>
              Show earlier
            </Button>
          )}
          {[...entries.slice(first).entries()].map(([offset, entry]) => (
            <EntryView
              key={first + offset}
              entry={entry}
              sender={entry.type === 'prompt' ? senderOf(entry.id) : undefined}
              {...shared}
            />
          ))}
          {queued.map(({ id, text }) => (
            <Prompt
              key={id}
              text={text}
              sender={senderOf(id)}
              note={shared.isRunLive ? 'Queued' : 'Not taken up'}
            />
          ))}
        </div>
      </ConversationScroller>
      <TurnBar run={run} plan={plan} isInTurn={shared.isRunLive && !run.ending && turnStart !== null} />
    </div>
  );
}

interface EntryProps {
  entry: Entry;
  sender: Sender | undefined;
  runId: string;
  isRunLive: boolean;
  canSteer: boolean;
}

const EntryView = memo(function EntryView({ entry, sender, ...shared }: EntryProps): ReactElement {
  switch (entry.type) {
    case 'prompt':
      return <Prompt text={entry.text} sender={sender} />;
    case 'message':
      return <Markdown source={entry.text} />;
    case 'thought':
      return <Thought text={entry.text} />;
    case 'tool':
      return <ToolCall tool={entry} {...shared} />;
    case 'notice':
      if (entry.level === 'error') return <Callout tone="warning">{entry.text}</Callout>;
      return <p className={styles.notice}>{entry.text}</p>;
  }
});

function Prompt({
  text,
  sender,
  note,
}: {
  text: string;
  sender: Sender | undefined;
  note?: string;
}): ReactElement {
  return (
    <div className={styles.prompt}>
      <div className={styles.sender}>
        {sender && <Avatar person={sender} size={18} />}
        {sender?.name ?? 'Message'}
        {note && <Badge>{note}</Badge>}
      </div>
      <MessageText text={text} />
    </div>
  );
}

function Thought({ text }: { text: string }): ReactElement {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <details className={styles.thought} onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary>
        <Brain size={14} />
        <span>{isOpen ? 'Thought' : text.trim().split('\n', 1)[0]?.replaceAll('**', '')}</span>
        <ChevronRight size={14} className={styles.chevron} />
      </summary>
      {isOpen && <Markdown source={text} />}
    </details>
  );
}
