import type { ReactElement } from 'react';
import { Field, Select } from './field.tsx';

export type Option = [value: string, label: string];

interface ChoiceProps {
  label: string;
  hint?: string;
  options: Option[];
  value: string;
  onChange(value: string): void;
  /** Whether the empty value stands for no choice yet, and so cannot be chosen. */
  required?: boolean;
  disabled?: boolean;
}

export function namedOptions(items: { id: string; name: string }[] = []): Option[] {
  return items.map(({ id, name }) => [id, name]);
}

/** A labelled select. */
export function Choice({ label, hint, options, onChange, ...rest }: ChoiceProps): ReactElement {
  return (
    <Field label={label} hint={hint}>
      <Select {...rest} onChange={(event) => onChange(event.target.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option} disabled={rest.required && option === ''}>
            {text}
          </option>
        ))}
      </Select>
    </Field>
  );
}
