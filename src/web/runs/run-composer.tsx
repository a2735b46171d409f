import { Clock, SendHorizontal } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { newId } from '../../common/ids.ts';
import type { RunMessage } from '../../common/operations/run-controls.ts';
import type { Run } from '../../common/operations/runs.ts';
import { isLive } from '../../common/runs/states.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { Button, Textarea } from '../ui/index.ts';
import { maySteer } from './permissions.ts';
import styles from './run-composer.module.css';

export function useMessages({ id }: Run): RunMessage[] {
  return useApi(api.runs.messages, { id }, { watch: id }).data?.items ?? [];
}

function placeholderOf({ state, mode, paused }: Run): string {
  if (!isLive(state)) return 'Send a message to resume this run';
  if (paused) return 'Leave a message for later';
  return mode === 'headless' ? 'Leave a message for when it finishes' : 'Message the agent';
}

function sendOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  const hasKeyboard = matchMedia('(hover: hover)').matches;
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing || !hasKeyboard) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

export function RunComposer({ run }: { run: Run }): ReactNode {
  const unsent = `aether.unsentMessage.${run.id}`;
  // Sending the same text again, after an answer was lost, must not deliver it twice.
  const [draft, setDraft] = useState(() => ({
    text: sessionStorage.getItem(unsent) ?? '',
    idempotencyKey: newId(),
  }));
  const change = (text: string): void => {
    sessionStorage.setItem(unsent, text);
    setDraft({ text, idempotencyKey: newId() });
  };
  const send = useAction(api.runs.message, {
    invalidates: [api.runs.get, api.runs.messages],
    onSuccess(_, { text }) {
      const typed = sessionStorage.getItem(unsent) ?? '';
      if (typed.startsWith(text)) change(typed.slice(text.length));
    },
  });
  const waiting = useMessages(run).filter((message) => message.deliveredAt === null);
  if (!maySteer(run) || run.unpublished) return null;

  const isEmpty = draft.text.trim() === '';
  return (
    <form
      className={styles.composer}
      data-composer
      onSubmit={(event) => {
        event.preventDefault();
        if (!isEmpty && !send.isPending) send.mutate({ id: run.id, ...draft });
      }}
    >
      {waiting.length > 0 && (
        <ul className={styles.waiting} aria-label="Messages that wait for the agent">
          {waiting.map(({ id, text }) => (
            <li key={id}>
              <Clock size={14} /> <span>Waiting: {text}</span>
            </li>
          ))}
        </ul>
      )}
      <div className={styles.entry}>
        <Textarea
          rows={1}
          aria-label="Message"
          placeholder={placeholderOf(run)}
          value={draft.text}
          onChange={(event) => change(event.target.value)}
          onKeyDown={sendOnEnter}
        />
        <Button type="submit" icon={SendHorizontal} loading={send.isPending} disabled={isEmpty}>
          Send
        </Button>
      </div>
    </form>
  );
}
