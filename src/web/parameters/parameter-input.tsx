import { ChevronDown } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ParameterDefinition, ParameterValue } from '../../common/parameters/definition.ts';
import { MAX_VALUE_LENGTH } from '../../common/parameters/limits.ts';
import { faultIn } from '../../common/parameters/values.ts';
import { Button, Checkbox, Field, Input, Popover, Select, Switch } from '../ui/index.ts';
import { DateChooser, resolvedDates } from './date-chooser.tsx';
import { isDated } from './new-parameter.ts';
import styles from './parameters.module.css';

interface ParameterInputProps {
  definition: ParameterDefinition;
  disabled?: boolean;
  /** Hears only of values that fit. */
  onChange(value: ParameterValue): void;
}

const PLACEHOLDERS: Partial<Record<ParameterDefinition['type'], string>> = {
  date: '2024-03-01, yesterday',
  date_range: 'last week, last 30 days',
};

/** The labelled control for a parameter's value. */
export function ParameterInput(props: ParameterInputProps): ReactElement {
  const { definition, disabled, onChange } = props;
  const { type, value, choices = [] } = definition;
  const label = definition.label || definition.name;
  if (type === 'multiple_choice') return <MultipleChoice {...props} label={label} />;
  if (type === 'boolean') {
    const checked = String(value).trim().toLowerCase() === 'true';
    return (
      <div className={styles.switch}>
        <Switch label={label} checked={checked} disabled={disabled} onChange={(on) => onChange(String(on))} />
      </div>
    );
  }
  if (type !== 'choice') return <TypedValue {...props} label={label} />;
  const chosen = choices.indexOf(value as string);
  return (
    <Field label={label} className={styles.field}>
      <Select
        value={chosen}
        disabled={disabled}
        onChange={(event) => onChange(choices[Number(event.target.value)] ?? null)}
      >
        {chosen < 0 && <option value={-1}>Choose…</option>}
        {[...new Set(choices)].map((choice) => (
          <option key={choice} value={choices.indexOf(choice)}>
            {choice}
          </option>
        ))}
      </Select>
    </Field>
  );
}

/** What is typed counts once it is finished, with Enter or by leaving. If it does not fit, there is no value. */
function TypedValue({
  definition,
  label,
  disabled,
  onChange,
}: ParameterInputProps & { label: string }): ReactElement {
  const { type, value } = definition;
  const [draft, setDraft] = useState<string>();
  const [refused, setRefused] = useState<{ text: string; reason: string }>();
  // Someone else may have given it a value since.
  const fault = value === null ? refused : undefined;

  function finish(text: string | undefined): void {
    if (text === undefined) return;
    const typed = type !== 'text' && text.trim() === '' ? null : text;
    const found = faultIn({ ...definition, value: typed });
    setRefused(found ? { text, reason: `It ${found}.` } : undefined);
    setDraft(undefined);
    onChange(found ? null : typed);
  }

  return (
    <Field
      label={label}
      className={styles.field}
      error={fault?.reason}
      hint={isDated(type) && resolvedDates(definition)}
    >
      <div className={styles.typed}>
        <Input
          value={draft ?? fault?.text ?? value ?? ''}
          disabled={disabled}
          maxLength={MAX_VALUE_LENGTH}
          placeholder={PLACEHOLDERS[type]}
          spellCheck={false}
          onChange={(event) => setDraft(event.target.value)}
          onBlur={() => finish(draft)}
          onKeyDown={(event) => event.key === 'Enter' && finish(draft)}
        />
        {isDated(type) && !disabled && (
          <DateChooser definition={definition} label={label} onChoose={finish} />
        )}
      </div>
    </Field>
  );
}

function MultipleChoice({
  definition,
  label,
  disabled,
  onChange,
}: ParameterInputProps & { label: string }): ReactElement {
  const choices = [...new Set(definition.choices)];
  const chosen = new Set([definition.value ?? []].flat());
  const isAll = chosen.size === choices.length;
  const summary = [...chosen].join(', ') || 'Choose…';
  const toggle = (choice: string, on: boolean): void =>
    onChange(choices.filter((other) => (other === choice ? on : chosen.has(other))));
  const trigger = (
    <Button className={styles.chosen} disabled={disabled} aria-label={`${label}: ${summary}`}>
      <span>{summary}</span>
      <ChevronDown />
    </Button>
  );
  return (
    <Field label={label} className={styles.field}>
      <Popover label={label} trigger={trigger} className={styles.choices}>
        {choices.map((choice) => (
          <Checkbox
            key={choice}
            label={choice}
            checked={chosen.has(choice)}
            onChange={(on) => toggle(choice, on)}
          />
        ))}
        <Button size="sm" onClick={() => onChange(isAll ? [] : choices)}>
          {isAll ? 'Clear' : 'Choose all'}
        </Button>
      </Popover>
    </Field>
  );
}
