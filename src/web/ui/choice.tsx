import type { ReactElement, ReactNode } from 'react';
import { Field, Select } from './field.tsx';

export type Option<Value extends string | number = string> = readonly [value: Value, label: string];

interface ChoiceProps<Value extends string | number> {
  label: string;
  hint?: ReactNode;
  error?: string;
  className?: string;
  options: readonly Option<NoInfer<Value>>[];
  value: Value;
  onChange(value: NoInfer<Value>): void;
  /** What to call a value that is not among the options. */
  otherwise?: string;
  /** Whether the empty value stands for no choice yet, and so cannot be chosen. */
  required?: boolean;
  disabled?: boolean;
}

export function namedOptions(items: readonly { id: string; name: string }[] = []): Option[] {
  return items.map(({ id, name }) => [id, name]);
}

export function memberOptions(members: { id: string; name: string; email: string }[] = []): Option[] {
  return members.map(({ id, name, email }) => [id, `${name} (${email})`]);
}

/** Options that read as their values do. */
export function plainOptions<Value extends string>(values: Iterable<Value>): Option<Value>[] {
  return Array.from(values, (value) => [value, value]);
}

export function optionsOf<Value extends string>(labels: Record<Value, string>): Option<Value>[] {
  return Object.entries<string>(labels).map(([value, label]) => [value as Value, label]);
}

/** A labelled select. */
export function Choice<Value extends string | number>(props: ChoiceProps<Value>): ReactElement {
  const { label, hint, error, className, options: given, otherwise, onChange, ...rest } = props;
  const isListed = otherwise === undefined || given.some(([option]) => option === rest.value);
  const options = isListed ? given : [[rest.value, otherwise] as const, ...given];
  const choose = (option: Option<Value> | undefined): void => option && onChange(option[0]);
  return (
    <Field label={label} hint={hint} error={error} className={className}>
      <Select {...rest} onChange={({ target }) => choose(options[target.selectedIndex])}>
        {options.map(([option, text]) => (
          <option key={option} value={option} disabled={rest.required && option === ''}>
            {text}
          </option>
        ))}
      </Select>
    </Field>
  );
}
