import { type KeyboardEvent, type ReactElement, useId } from 'react';
import { isBlank } from '../../common/decisions/answers.ts';
import { writeChoices } from '../../common/decisions/drafts.ts';
import { hasCode } from '../../common/errors.ts';
import type { Question } from '../../common/operations/decisions.ts';
import { api, invalidate, useAction } from '../api/index.ts';
import type { OpenDocument } from '../documents/additions.ts';
import { Button, Muted } from '../ui/index.ts';
import { DraftText } from './draft-text.tsx';
import styles from './question.module.css';
import { useDraft } from './use-draft.ts';

export interface QuestionProps extends Pick<OpenDocument, 'resource' | 'room'> {
  question: Question;
}

/** The shared draft. Submitting sends it as this member sees it, so nobody decides on words that they never saw. */
export function AnswerForm({ question, resource, room }: QuestionProps): ReactElement {
  const { doc, canEdit } = room;
  const draft = useDraft(doc, question);
  const submit = useAction(
    () =>
      api.questions.answer({ id: resource.id, questionId: question.id, ...draft }).catch((error: unknown) => {
        if (hasCode(error, 'conflict')) void invalidate(api.questions.list);
        throw error;
      }),
    { invalidates: [api.questions.list, api.decisions.list] },
  );
  const submitByKey = ({ key, ctrlKey, metaKey }: KeyboardEvent): void => {
    if (key === 'Enter' && (ctrlKey || metaKey) && !isBlank(draft) && !submit.isPending) submit.mutate();
  };
  return (
    <fieldset className={styles.form} aria-label="Draft answer" disabled={!canEdit} onKeyDown={submitByKey}>
      <Options
        question={question}
        chosen={draft.choices}
        onChange={(choices) => writeChoices(doc, question, choices)}
      />
      {(canEdit || draft.text !== '') && (
        <DraftText
          doc={doc}
          questionId={question.id}
          rows={question.kind === 'text' ? 3 : 1}
          aria-label={question.kind === 'text' ? 'Answer' : 'Note'}
          placeholder={
            question.kind === 'text' ? 'Write the answer together' : 'Add a note, or another answer'
          }
        />
      )}
      <footer>
        <Muted>{canEdit ? 'Everyone here shares this draft.' : 'Those who may edit can answer.'}</Muted>
        {canEdit && draft.choices.length > 0 && (
          <Button size="sm" variant="ghost" onClick={() => writeChoices(doc, question, [])}>
            Clear
          </Button>
        )}
        {canEdit && (
          <Button
            size="sm"
            variant="primary"
            disabled={isBlank(draft)}
            loading={submit.isPending}
            onClick={() => submit.mutate()}
          >
            Submit
          </Button>
        )}
      </footer>
    </fieldset>
  );
}

interface OptionsProps {
  question: Question;
  chosen: string[];
  onChange(choices: string[]): void;
}

function Options({ question: { kind, options }, chosen, onChange }: OptionsProps): ReactElement[] {
  const group = useId();
  return options.map(({ label, description }) => {
    const others = kind === 'single' ? [] : chosen.filter((choice) => choice !== label);
    return (
      <label key={label} className={styles.option}>
        <input
          type={kind === 'single' ? 'radio' : 'checkbox'}
          name={group}
          checked={chosen.includes(label)}
          onChange={({ target }) => onChange(target.checked ? [...others, label] : others)}
        />
        <span>
          {label}
          {description && <small>{description}</small>}
        </span>
      </label>
    );
  });
}
