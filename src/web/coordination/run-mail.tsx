import { Mail } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { MAX_MAIL_LENGTH } from '../../common/coordination/limits.ts';
import type { MailItem } from '../../common/operations/mail.ts';
import type { Run } from '../../common/operations/runs.ts';
import { api, useAction, usePagedApi } from '../api/index.ts';
import {
  Badge,
  Button,
  Callout,
  Dialog,
  Input,
  LoadMore,
  openDialog,
  RelativeTime,
  type Tone,
} from '../ui/index.ts';
import styles from './run-mail.module.css';

const KINDS: Record<MailItem['kind'], { label: string; tone: Tone }> = {
  message: { label: 'Message', tone: 'neutral' },
  question: { label: 'Question', tone: 'accent' },
  reply: { label: 'Reply', tone: 'neutral' },
  warning: { label: 'Same files', tone: 'warning' },
  report: { label: 'Report', tone: 'neutral' },
  blocked: { label: 'Blocked', tone: 'danger' },
};

/** What a run asks of people, and a way to all else that has gone through its helper command. */
export function RunMail({ run }: { run: Run }): ReactNode {
  const { id } = run;
  const { data: items = [] } = usePagedApi(api.mail.list, { id }, { watch: id });
  const [latest] = items;
  if (!latest) return null;
  const questions = items.filter(({ open }) => open).reverse();
  const showAll = (): void => openDialog((close) => <MailDialog id={id} onClose={close} />);
  return (
    <>
      {questions.map((question) => (
        <Question key={question.id} run={run} question={question} />
      ))}
      <div className={styles.latest}>
        <Button size="sm" variant="ghost" icon={Mail} onClick={showAll}>
          Mail
        </Button>
        {!latest.open && <Badge tone={KINDS[latest.kind].tone}>{KINDS[latest.kind].label}</Badge>}
        {!latest.open && <p>{latest.text}</p>}
      </div>
    </>
  );
}

function Question({ run, question }: { run: Run; question: MailItem }): ReactElement {
  const [text, setText] = useState('');
  const answer = useAction(api.mail.answer);
  const send = (chosen: string): void => answer.mutate({ id: run.id, mailId: question.id, text: chosen });
  const form = (
    <form
      className={styles.answer}
      onSubmit={(event) => {
        event.preventDefault();
        send(text);
      }}
    >
      {question.options.map((option) => (
        <Button key={option} disabled={answer.isPending} onClick={() => send(option)}>
          {option}
        </Button>
      ))}
      <Input
        aria-label="Your answer"
        placeholder="Your answer"
        maxLength={MAX_MAIL_LENGTH}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <Button type="submit" variant="primary" disabled={text.trim() === ''} loading={answer.isPending}>
        Answer
      </Button>
    </form>
  );
  return (
    <Callout tone="warning" title="The agent asks">
      <p className={styles.text}>{question.text}</p>
      {run.actions.includes('steer')
        ? form
        : `It waits for ${run.owner.name}, or someone who may steer the run.`}
    </Callout>
  );
}

function MailDialog({ id, onClose }: { id: string; onClose(): void }): ReactElement {
  const mail = usePagedApi(api.mail.list, { id }, { watch: id });
  return (
    <Dialog
      size="lg"
      title="Mail"
      description="What this run has sent and been sent, newest first."
      onClose={onClose}
    >
      <ul className={styles.list} aria-label="Mail">
        {mail.data?.map((item) => (
          <li key={item.id}>
            <header>
              <Badge tone={KINDS[item.kind].tone}>{KINDS[item.kind].label}</Badge>
              <span>
                {item.from} → {item.to}
              </span>
              <RelativeTime at={item.sentAt} />
            </header>
            <p className={styles.text}>{item.text}</p>
          </li>
        ))}
      </ul>
      <LoadMore query={mail} />
    </Dialog>
  );
}
