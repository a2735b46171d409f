import type { ComponentProps, ReactElement } from 'react';
import { MAX_BUDGET_MS } from '../../common/assistants/limits.ts';
import { Input } from '../ui/index.ts';

interface SecondsProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  ms: number | undefined;
  onChange(ms: number | undefined): void;
}

/** A time budget in whole seconds. Empty leaves it to the default. */
export function SecondsInput({ ms, onChange, ...rest }: SecondsProps): ReactElement {
  return (
    <Input
      inputMode="numeric"
      value={ms === undefined ? '' : ms / 1000}
      onChange={(event) =>
        onChange(Math.min(Number.parseInt(event.target.value, 10) * 1000, MAX_BUDGET_MS) || undefined)
      }
      {...rest}
    />
  );
}
