import type { ReactElement } from 'react';
import { api, useApi } from '../../api/index.ts';
import { Choice, namedOptions } from '../../ui/index.ts';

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

export function NamedChoice({
  items,
  blank,
  ...rest
}: ChoiceProps & { label: string; items: Named[] | undefined; hint?: string }): ReactElement {
  return <Choice {...rest} required={!blank} options={[['', blank ?? 'Choose…'], ...namedOptions(items)]} />;
}

export function WorkspaceChoice({
  needs,
  ...props
}: ChoiceProps & { needs: 'view' | 'launch' }): ReactElement {
  const items = useApi(api.workspaces.list, ALL).data?.items.filter(
    ({ actions, empty }) => actions.includes(needs) && !empty,
  );
  const hint = items?.length === 0 ? 'You have none yet. Add one under Workspaces.' : undefined;
  return <NamedChoice label="Workspace" items={items} hint={hint} {...props} />;
}
