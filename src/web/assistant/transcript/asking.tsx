// Where a turn waits for its person.
import { Check, MessageCircleQuestionMark, ShieldQuestionMark, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { EventOf } from '../../../common/chats/events.ts';
import { api, useAction } from '../../api/index.ts';
import { Markdown } from '../../markdown/index.ts';
import { Button, Input, Muted } from '../../ui/index.ts';
import { Code } from './call-details.tsx';
import styles from './tool-call.module.css';
import type { CallProps } from './tool-call.tsx';

interface Responding {
  respond(response: { approved?: boolean; text?: string | undefined }): void;
  isSent: boolean;
}

function useResponding({ chatId, call }: CallProps): Responding {
  const { mutate, isPending, isSuccess } = useAction(api.chats.respond, { invalidates: [api.inbox.list] });
  return {
    respond: (response) => mutate({ id: chatId, callId: call.callId, ...response }),
    isSent: isPending || isSuccess,
  };
}

export function ApprovalRequest(
  props: CallProps & { approval: EventOf<'approval'>; language: string },
): ReactElement {
  const { approval, language, isOwner } = props;
  const { respond, isSent } = useResponding(props);
  const [reason, setReason] = useState('');
  return (
    <>
      <p className={styles.request}>
        <ShieldQuestionMark size={14} />
        {approval.summary}
      </p>
      {approval.detail && <Code text={approval.detail} language={language} />}
      <form
        className={styles.response}
        onSubmit={(event) => {
          event.preventDefault();
          respond({ approved: false, text: reason.trim() || undefined });
        }}
      >
        {isOwner ? (
          <>
            <Input
              aria-label="Reason for refusing"
              placeholder="Why not? (optional)"
              value={reason}
              onChange={(event) => setReason(event.target.value)}
            />
            <Button type="submit" disabled={isSent}>
              Refuse
            </Button>
            <Button variant="primary" disabled={isSent} onClick={() => respond({ approved: true })}>
              Approve
            </Button>
          </>
        ) : (
          <Muted>Waiting for the chat’s owner to approve</Muted>
        )}
      </form>
    </>
  );
}

export function Verdict({
  approval,
  response,
}: {
  approval: EventOf<'approval'>;
  response: EventOf<'response'>;
}): ReactElement {
  const { approved, automatic, text } = response;
  const Icon = approved ? Check : X;
  return (
    <p className={styles.verdict}>
      <Icon size={14} />
      {approved ? `Approved${automatic ? ' automatically' : ''}` : 'Not approved'}: {approval.summary}
      {text && ` (“${text}”)`}
    </p>
  );
}

export function Question(props: CallProps & { question: EventOf<'question'> }): ReactElement {
  const { call, question, isOwner } = props;
  const isAsking = !call.response && !call.result;
  const answer = call.response?.automatic
    ? 'Left to the assistant, since nobody attends this chat'
    : call.response?.text;
  return (
    <fieldset className={styles.call} aria-label="Question" data-asking={isAsking || undefined}>
      <div className={styles.question}>
        <MessageCircleQuestionMark size={14} />
        <Markdown source={question.prompt} />
      </div>
      {isAsking && isOwner ? (
        <AnswerForm {...props} />
      ) : (
        <p className={styles.verdict}>
          {answer && <Check size={14} />}
          {answer ?? (isAsking ? 'Waiting for the chat’s owner to answer' : 'Not answered')}
        </p>
      )}
    </fieldset>
  );
}

function AnswerForm(props: CallProps & { question: EventOf<'question'> }): ReactElement {
  const { respond, isSent } = useResponding(props);
  const [text, setText] = useState('');
  const options = [...new Set(props.question.options)];
  return (
    <form
      className={styles.response}
      onSubmit={(event) => {
        event.preventDefault();
        respond({ text });
      }}
    >
      {options.map((option) => (
        <Button
          key={option}
          className={styles.option}
          disabled={isSent}
          onClick={() => respond({ text: option })}
        >
          {option}
        </Button>
      ))}
      <Input
        aria-label="Your answer"
        placeholder={options.length > 0 ? 'Something else' : 'Your answer'}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <Button type="submit" variant="primary" disabled={isSent || !text.trim()}>
        Answer
      </Button>
    </form>
  );
}
