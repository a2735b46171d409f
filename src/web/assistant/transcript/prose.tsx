// The entries of a transcript that are words.
import { Bot, Brain, ChevronRight, FileText, FoldVertical } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { explainEnding } from '../../../common/chats/endings.ts';
import type { EventOf } from '../../../common/chats/events.ts';
import { newId } from '../../../common/ids.ts';
import { api, useAction } from '../../api/index.ts';
import { Markdown } from '../../markdown/index.ts';
import { Badge, Button, Callout, CopyButton, MessageText, Spinner } from '../../ui/index.ts';
import { Code } from './call-details.tsx';
import type { Words } from './entries.ts';
import styles from './transcript.module.css';

const FOLD_ICONS = { reasoning: Brain, summary: FoldVertical, subagent: Bot, file: FileText };

interface MessageProps {
  chatId: string;
  message: EventOf<'message'>;
  isQueued?: boolean;
}

export function Message({ chatId, message: { text, images, files }, isQueued }: MessageProps): ReactElement {
  return (
    <div className={styles.message}>
      {images.length > 0 && (
        <div className={styles.images}>
          {[...images.entries()].map(([position, name]) => (
            <img
              key={position}
              src={api.attachments.download.url({ id: chatId, name })}
              alt={`Attachment ${position + 1}`}
            />
          ))}
        </div>
      )}
      {[...files.entries()].map(([position, file]) => (
        <Fold key={position} kind="file" label={file.name}>
          <pre>{file.text}</pre>
        </Fold>
      ))}
      <MessageText text={text} />
      {isQueued && <Badge>Read at the next step</Badge>}
    </div>
  );
}

function CodeBlock(code: { text: string; language: string }): ReactElement {
  return (
    <div className={styles.codeBlock}>
      <Code {...code} />
      <CopyButton value={code.text} label="code" />
    </div>
  );
}

export function Reply({ text }: { text: string }): ReactElement {
  return (
    <div className={styles.reply}>
      <Markdown source={text} Code={CodeBlock} />
      <span className={styles.copy}>
        <CopyButton value={text} label="reply" />
      </span>
    </div>
  );
}

export function StreamedWords({
  words: { type, text },
  isLast,
}: {
  words: Words;
  isLast: boolean;
}): ReactElement {
  if (type === 'reasoning')
    return <Fold kind="reasoning" label={isLast ? 'Thinking…' : 'Reasoning'} text={text} isBusy={isLast} />;
  const settled = settledLength(text);
  return (
    <div className={styles.reply}>
      {settled > 0 && <Markdown source={text.slice(0, settled)} Code={CodeBlock} />}
      <Markdown source={text.slice(settled)} Code={CodeBlock} />
    </div>
  );
}

/** Up to the last block that has begun outside a code fence. Only what follows is parsed again for each token. */
function settledLength(text: string): number {
  let [length, isFenced] = [0, false];
  for (const { 0: mark, index } of text.matchAll(/^ *(?:```|~~~)|\n\n(?=\S)/gm)) {
    if (mark !== '\n\n') isFenced = !isFenced;
    else if (!isFenced) length = index;
  }
  return length;
}

interface FoldProps {
  kind: keyof typeof FOLD_ICONS;
  label: string;
  isBusy?: boolean;
  /** Markdown. Like the children, it is drawn only while the fold is open. */
  text?: string;
  children?: ReactNode;
}

export function Fold({ kind, label, isBusy, text, children }: FoldProps): ReactElement {
  const [isOpen, setIsOpen] = useState(false);
  const Icon = FOLD_ICONS[kind];
  return (
    <div className={styles.fold}>
      <button type="button" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
        {isBusy ? <Spinner /> : <Icon size={14} />}
        <span>{label}</span>
        <ChevronRight size={14} />
      </button>
      {isOpen && <div>{text === undefined ? children : <Markdown source={text} />}</div>}
    </div>
  );
}

interface EndingProps {
  ending: EventOf<'turn-ended'>;
  chatId: string;
  mayGoOn: boolean;
}

export function Ending({ ending, chatId, mayGoOn }: EndingProps): ReactElement {
  const send = useAction(api.chats.send);
  const [idempotencyKey] = useState(() => newId());
  const { message, remedy } = explainEnding(ending) ?? {};
  const text = ending.outcome === 'failed' ? 'Try again' : 'Go on';
  const action = mayGoOn && (
    <Button
      size="sm"
      loading={send.isPending}
      onClick={() => send.mutate({ id: chatId, text: `${text}.`, idempotencyKey })}
    >
      {text}
    </Button>
  );
  if (ending.outcome === 'stopped')
    return (
      <p className={styles.notice}>
        {message} {action}
      </p>
    );
  return (
    <Callout tone={ending.outcome === 'failed' ? 'danger' : 'warning'} title={message} action={action}>
      {remedy}
    </Callout>
  );
}
