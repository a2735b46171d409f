import { type ReactElement, useRef } from 'react';
import type { Resource } from '../../common/operations/resources.ts';
import { PlannerHint, PlannerTurns, useMayAskPlanner, usePlannerTurns } from '../planner/index.ts';
import { SidePanel } from '../shell/index.ts';
import { Button, Callout, explain, Loaded, Muted } from '../ui/index.ts';
import styles from './chat.module.css';
import { Messages } from './chat-messages.tsx';
import { Composer } from './composer.tsx';
import { type Draft, NO_DRAFT } from './draft.ts';
import { useKept } from './kept.ts';
import { useChat } from './use-chat.ts';
import { type Outbox, useOutbox } from './use-outbox.ts';

export function ChatPanel({ resource }: { resource: Resource }): ReactElement {
  const { id, actions } = resource;
  const chat = useChat(id);
  const outbox = useOutbox(id);
  const [draft, keeper] = useKept<Draft>(`chat:${id}`);
  const offersPlanner = useMayAskPlanner(resource);
  const isPlanning = usePlannerTurns(id).length > 0;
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
              <Messages
                resource={resource}
                transcript={transcript}
                isSending={outbox.unsent.length > 0 || isPlanning}
              />
            )}
          </Loaded>
          <UnsentMessages outbox={outbox} onTakeBack={takeBack} />
          <PlannerTurns resource={resource} />
        </div>
      </div>
      <footer className={styles.footer}>
        <PlannerHint resource={resource} text={draft?.text ?? ''} />
        {actions.includes('comment') ? (
          <Composer
            resourceId={id}
            offersPlanner={offersPlanner}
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
