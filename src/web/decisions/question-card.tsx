import { CircleCheck, CircleHelp, CircleSlash, Ellipsis, RotateCcw, TextSearch } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { actorName } from '../../common/access/actors.ts';
import type { Answer } from '../../common/decisions/answers.ts';
import { api, useAction, useApi } from '../api/index.ts';
import type { RecordProps } from '../documents/additions.ts';
import { MissingRecord } from '../documents/missing-record.tsx';
import { IconButton, Menu, MenuItem, RelativeTime } from '../ui/index.ts';
import { AnswerForm, type QuestionProps } from './answer-form.tsx';
import styles from './question.module.css';
import { useDraft } from './use-draft.ts';

const ICONS = { open: CircleHelp, answered: CircleCheck, withdrawn: CircleSlash };

/** The text holds only an id. All that the card says comes from the document's records. */
export function QuestionBlock({ id, resource, room }: RecordProps): ReactElement {
  const questions = useApi(api.questions.list, { id: resource.id }, { watch: resource.id });
  const question = questions.data?.items.find((each) => each.id === id);
  if (!question) return <MissingRecord noun="question" query={questions} />;
  return <QuestionCard question={question} resource={resource} room={room} />;
}

interface CardProps extends QuestionProps {
  /** For a card outside the text: leads to the one in it. */
  onShow?(): void;
}

export function QuestionCard(props: CardProps): ReactElement {
  const { question, room, onShow } = props;
  const { state, prompt, context, decision } = question;
  const Icon = ICONS[state];
  return (
    <section className={styles.card} data-state={state} aria-label={`Question: ${prompt}`}>
      <header>
        <Icon />
        <strong>{prompt}</strong>
        {onShow && <IconButton size="sm" icon={TextSearch} label="Show in the text" onClick={onShow} />}
        {room.canEdit && <QuestionMenu {...props} />}
      </header>
      <div className={styles.byline}>
        {state === 'withdrawn' && 'Withdrawn. '}
        {decision
          ? `Decided by ${decision.decidedBy.name}`
          : `Asked by ${actorName(question.askedBy.name, question.askedBy.via)}`}{' '}
        · <RelativeTime at={decision?.decidedAt ?? question.askedAt} />
      </div>
      {context && state === 'open' && <div className={styles.context}>{context}</div>}
      {state === 'open' && <AnswerForm {...props} />}
      {decision && <AnswerText answer={decision.answer} />}
      {decision && room.canEdit && <Unsubmitted {...props} submitted={decision.answer.text} />}
    </section>
  );
}

export function AnswerText({ answer: { choices, text } }: { answer: Answer }): ReactElement {
  return (
    <div className={styles.answer}>
      {choices.map((choice) => (
        <b key={choice}>{choice}</b>
      ))}
      {text && <div>{text}</div>}
    </div>
  );
}

/** Someone may still have been typing when another submitted. */
function Unsubmitted({ question, room, submitted }: QuestionProps & { submitted: string }): ReactNode {
  const text = useDraft(room.doc, question).text.trim();
  if (text === '' || text === submitted) return null;
  return (
    <details className={styles.unsubmitted}>
      <summary>The draft has words that were not submitted</summary>
      {text}
    </details>
  );
}

function QuestionMenu({ question, resource }: QuestionProps): ReactElement {
  const target = { id: resource.id, questionId: question.id };
  const invalidates = [api.questions.list, api.decisions.list];
  const withdraw = useAction(api.questions.withdraw, { invalidates });
  const reopen = useAction(api.questions.reopen, { invalidates });
  return (
    <Menu trigger={<IconButton size="sm" icon={Ellipsis} label="Question actions" />}>
      {question.state === 'open' ? (
        <MenuItem icon={CircleSlash} onSelect={() => withdraw.mutate(target)}>
          Withdraw
        </MenuItem>
      ) : (
        <MenuItem icon={RotateCcw} onSelect={() => reopen.mutate(target)}>
          Reopen
        </MenuItem>
      )}
    </Menu>
  );
}
