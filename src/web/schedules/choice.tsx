import type { ReactElement } from 'react';
import { Field, Select } from '../ui/index.ts';

export type Option = [value: string, label: string];

interface ChoiceProps {
  label: string;
  options: Option[];
  value: string;
  onChange(value: string): void;
}

export function Choice({ label, options, value, onChange }: ChoiceProps): ReactElement {
  return (
    <Field label={label}>
      <Select value={value} onChange={(event) => onChange(event.target.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </Select>
    </Field>
  );
}
