import { ArrowUp, AtSign, Hash } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useEffect, useId, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Sigil } from '../../common/comments/body.ts';
import { MAX_BODY_LENGTH } from '../../common/comments/limits.ts';
import { PLANNER } from '../../common/planner/address.ts';
import { Button, IconButton } from '../ui/index.ts';
import styles from './composer.module.css';
import { bodyOf, type Draft, labelled, triggerAt } from './draft.ts';
import { type Suggestion, SuggestionList, useSuggestions } from './suggestions.tsx';

const PLANNER_MENTION = `@${PLANNER.id}`;

export interface ComposerProps {
  resourceId: string;
  /** Whether `@` offers the Planner too. */
  offersPlanner?: boolean;
  label: string;
  submitLabel: string;
  draft: Draft;
  /** It takes the focus at first, and whenever this changes, if it is given. */
  focusKey?: unknown;
  isSending?: boolean;
  onChange(draft: Draft): void;
  onSubmit(): void;
  onCancel?: (() => void) | undefined;
}

/** A text box in which `@` offers members and `#` resources. Enter sends, except on a touch screen. */
export function Composer(props: ComposerProps): ReactElement {
  const { resourceId, label, draft, focusKey, isSending, onChange, onSubmit, onCancel } = props;
  const box = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  /** Undefined while nothing is to be suggested. */
  const [caret, setCaret] = useState<number>();
  const [steps, setSteps] = useState(0);
  const trigger = caret === undefined ? undefined : triggerAt(draft, caret);
  const suggestions = useSuggestions(resourceId, trigger, props.offersPlanner);
  const active = suggestions.at(steps % suggestions.length);
  const length = bodyOf(draft).length;
  const maySend = length > 0 && length <= MAX_BODY_LENGTH && !isSending;

  useEffect(() => {
    if (focusKey === undefined) return;
    box.current?.focus();
    box.current?.setSelectionRange(box.current.value.length, box.current.value.length);
  }, [focusKey]);

  function insert(from: number, text: string, picks = draft.picks): void {
    const field = box.current as HTMLTextAreaElement;
    flushSync(() =>
      onChange({ text: draft.text.slice(0, from) + text + draft.text.slice(field.selectionEnd), picks }),
    );
    field.focus();
    field.setSelectionRange(from + text.length, from + text.length);
    setCaret(from + text.length);
  }

  function pick({ id, name }: Suggestion): void {
    if (!trigger) return;
    const [text, picks] =
      id === PLANNER.id
        ? [PLANNER_MENTION, { ...draft.picks, [PLANNER_MENTION]: PLANNER_MENTION }]
        : labelled(draft.picks, { sigil: trigger.sigil, id }, name);
    insert(trigger.from, `${text} `, picks);
  }

  function begin(sigil: Sigil): void {
    const from = box.current?.selectionStart ?? 0;
    insert(from, /\S/.test(draft.text[from - 1] ?? '') ? ` ${sigil}` : sigil);
  }

  function actionOf({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): (() => unknown) | undefined {
    if (active && key === 'ArrowDown') return () => setSteps(steps + 1);
    if (active && key === 'ArrowUp') return () => setSteps(steps - 1);
    if (active && (key === 'Enter' || key === 'Tab')) return () => pick(active);
    if (active && key === 'Escape') return () => setCaret(undefined);
    if (key === 'Escape' && length === 0) return onCancel;
    const sends = ctrlKey || metaKey || !(shiftKey || matchMedia('(pointer: coarse)').matches);
    return key === 'Enter' && sends ? () => maySend && onSubmit() : undefined;
  }

  return (
    <div className={styles.composer}>
      <textarea
        ref={box}
        rows={1}
        aria-label={label}
        placeholder={`${label}…`}
        aria-autocomplete="list"
        aria-controls={active && listId}
        aria-activedescendant={active && `${listId}-${active.id}`}
        value={draft.text}
        readOnly={isSending}
        onChange={({ target }) => {
          onChange({ ...draft, text: target.value });
          setCaret(target.selectionStart);
          setSteps(0);
        }}
        onSelect={({ currentTarget }) => currentTarget.selectionStart !== caret && setCaret(undefined)}
        onBlur={() => setCaret(undefined)}
        onKeyDown={(event) => {
          const action = event.nativeEvent.isComposing ? undefined : actionOf(event);
          if (action) event.preventDefault();
          action?.();
        }}
      />
      {active && <SuggestionList id={listId} suggestions={suggestions} active={active} onPick={pick} />}
      <Actions {...props} length={length} maySend={maySend} onBegin={begin} />
    </div>
  );
}

interface ActionsProps extends ComposerProps {
  length: number;
  maySend: boolean;
  onBegin(sigil: Sigil): void;
}

function Actions({
  submitLabel,
  isSending,
  length,
  maySend,
  onBegin,
  onSubmit,
  onCancel,
}: ActionsProps): ReactElement {
  return (
    <div className={styles.actions}>
      <IconButton size="sm" icon={AtSign} label="Mention someone" onClick={() => onBegin('@')} />
      <IconButton size="sm" icon={Hash} label="Link something" onClick={() => onBegin('#')} />
      <output>
        {length > MAX_BODY_LENGTH && `${(length - MAX_BODY_LENGTH).toLocaleString('en')} characters too long`}
      </output>
      {onCancel && (
        <Button size="sm" variant="ghost" onClick={onCancel}>
          Cancel
        </Button>
      )}
      <IconButton
        size="sm"
        variant="primary"
        icon={ArrowUp}
        label={submitLabel}
        shortcut="Enter"
        loading={isSending}
        disabled={!maySend && !isSending}
        onClick={onSubmit}
      />
    </div>
  );
}
