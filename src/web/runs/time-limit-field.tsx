import type { ReactElement } from 'react';
import { parseSeconds } from '../../common/runs/amounts.ts';
import { Field, Input } from '../ui/index.ts';

interface TimeLimitProps {
  text: string;
  placeholder: string;
  onChange(text: string): void;
}

/** Its form cannot be submitted unless it is empty or `parseSeconds` reads it. */
export function TimeLimitField({ text, placeholder, onChange }: TimeLimitProps): ReactElement {
  const fault = text.trim() === '' || parseSeconds(text) ? '' : 'Give a time such as 45m or 2h.';
  return (
    <Field label="Time limit" hint="Such as 45m or 2h">
      <Input
        ref={(input) => input?.setCustomValidity(fault)}
        value={text}
        placeholder={placeholder}
        onChange={(event) => onChange(event.target.value)}
      />
    </Field>
  );
}
