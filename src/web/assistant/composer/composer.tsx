import { ArrowUp, FileText, Paperclip, Square, TextQuote, X } from 'lucide-react';
import {
  type ClipboardEvent,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  useEffect,
  useRef,
} from 'react';
import { MAX_MESSAGE_LENGTH } from '../../../common/chats/limits.ts';
import type { Chat } from '../../../common/operations/chats.ts';
import { api, useAction } from '../../api/index.ts';
import { pastedFiles } from '../../attachments/index.ts';
import { ResourceIcon } from '../../shell/index.ts';
import { Callout, explain, IconButton, pickFiles } from '../../ui/index.ts';
import type { OpenPage } from '../open-page.ts';
import { ChatSettings } from './chat-settings.tsx';
import styles from './composer.module.css';
import { Usage } from './usage.tsx';
import type { Draft } from './use-draft.ts';

export const DROP_LABEL = 'Drop images or text files to attach them';

const PLACEHOLDERS = {
  idle: 'Ask a question, or say what to do',
  working: 'Steer it: it reads this at its next step',
  waiting: 'Respond above, or say what to do instead',
};

interface ComposerProps {
  chat?: Chat | undefined;
  draft: Draft;
  page?: OpenPage | undefined;
}

export function Composer({ chat, draft, page }: ComposerProps): ReactElement {
  const { text, send, attach } = draft;
  const stop = useAction(api.chats.stop);
  const field = useRef<HTMLTextAreaElement>(null);
  const state = chat?.state ?? 'idle';
  const isReady = text.trim() !== '' && text.length <= MAX_MESSAGE_LENGTH && !attach.isPending;
  useEffect(() => {
    if (matchMedia('(pointer: fine)').matches) field.current?.focus();
  }, []);

  function submit(): void {
    if (isReady && !send.isPending) send.mutate();
    field.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    submit();
  }

  function onPaste(event: ClipboardEvent): void {
    const files = pastedFiles(event.clipboardData);
    if (files.length === 0) return;
    event.preventDefault();
    attach.mutate(files);
  }

  return (
    <div className={styles.frame}>
      <Trouble draft={draft} />
      <div className={styles.composer}>
        <Chips chatId={chat?.id ?? draft.madeId} draft={draft} page={page} />
        <textarea
          ref={field}
          aria-label="Message to the assistant"
          placeholder={PLACEHOLDERS[state]}
          value={text}
          onChange={(event) => draft.change({ text: event.target.value })}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
        />
        <div className={styles.actions}>
          <IconButton
            icon={Paperclip}
            label="Attach images or text files"
            loading={attach.isPending}
            onClick={async () => attach.mutate(await pickFiles({ multiple: true }))}
          />
          <ChatSettings chat={chat} draft={draft} />
          {chat && <Usage chat={chat} />}
          {chat && state !== 'idle' && (
            <IconButton
              variant="secondary"
              icon={Square}
              label="Stop"
              className={styles.stop}
              loading={stop.isPending}
              onClick={() => stop.mutate({ id: chat.id })}
            />
          )}
          {(state === 'idle' || isReady) && (
            <IconButton
              variant="primary"
              icon={ArrowUp}
              label="Send"
              shortcut="Enter"
              disabled={!isReady}
              loading={send.isPending}
              onClick={submit}
            />
          )}
        </div>
      </div>
    </div>
  );
}

function Trouble({ draft: { text, send } }: { draft: Draft }): ReactNode {
  if (text.length > MAX_MESSAGE_LENGTH)
    return (
      <Callout
        tone="danger"
        title={`A message holds at most ${MAX_MESSAGE_LENGTH.toLocaleString('en')} characters.`}
      >
        Attach the long part as a file.
      </Callout>
    );
  if (!send.error) return null;
  const { message, remedy } = explain(send.error);
  return (
    <Callout tone="danger" title={`Not sent. ${message}`}>
      {remedy} Your message is kept.
    </Callout>
  );
}

/** All that goes with the words. */
function Chips({
  chatId = '',
  draft,
  page,
}: { chatId: string | undefined } & Omit<ComposerProps, 'chat'>): ReactElement {
  const { images, files, change } = draft;
  return (
    <ul className={styles.chips} aria-label="Sent with the message">
      {page && (
        <Chip
          icon={<ResourceIcon type={page.resource.type} />}
          label={[page.resource.name, page.cell?.label].filter(Boolean).join(' · ')}
        />
      )}
      {page?.selection && (
        <Chip icon={<TextQuote />} label={page.selection.slice(0, 80)} onRemove={page.forgetSelection} />
      )}
      {images.map((name, index) => (
        <Chip
          key={name}
          icon={<img src={api.attachments.download.url({ id: chatId, name })} alt="" />}
          label={`Image ${index + 1}`}
          onRemove={() => change({ images: images.toSpliced(index, 1) })}
        />
      ))}
      {[...files.entries()].map(([position, { name }]) => (
        <Chip
          key={position}
          icon={<FileText />}
          label={name}
          onRemove={() => change({ files: files.toSpliced(position, 1) })}
        />
      ))}
    </ul>
  );
}

function Chip({
  icon,
  label,
  onRemove,
}: {
  icon: ReactNode;
  label: string;
  onRemove?(): void;
}): ReactElement {
  return (
    <li>
      {icon}
      <span>{label}</span>
      {onRemove && (
        <button type="button" aria-label={`Remove ${label}`} onClick={onRemove}>
          <X />
        </button>
      )}
    </li>
  );
}
