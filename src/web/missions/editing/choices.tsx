import type { ReactElement } from 'react';
import { api, useApi } from '../../api/index.ts';
import { Field, Select } from '../../ui/index.ts';

export const ALL = { limit: 500 };

interface Named {
  id: string;
  name: string;
}

interface ChoiceProps {
  /** Empty for none. */
  value: string;
  onChange(id: string): void;
  /** What the empty value stands for. Without this, one must be chosen. */
  blank?: string;
  disabled?: boolean;
}

export function Choice(
  props: ChoiceProps & { label: string; items: Named[] | undefined; hint?: string },
): ReactElement {
  const { label, items = [], hint, value, onChange, blank, disabled } = props;
  return (
    <Field label={label} hint={hint}>
      <Select
        value={value}
        required={!blank}
        disabled={disabled}
        onChange={(event) => onChange(event.target.value)}
      >
        <option value="" disabled={!blank}>
          {blank ?? 'Choose…'}
        </option>
        {items.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </Select>
    </Field>
  );
}

export function WorkspaceChoice({
  needs,
  ...props
}: ChoiceProps & { needs: 'view' | 'launch' }): ReactElement {
  const items = useApi(api.workspaces.list, ALL).data?.items.filter(
    ({ actions, empty }) => actions.includes(needs) && !empty,
  );
  const hint = items?.length === 0 ? 'You have none yet. Add one under Workspaces.' : undefined;
  return <Choice label="Workspace" items={items} hint={hint} {...props} />;
}
