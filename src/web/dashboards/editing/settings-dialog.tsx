import { type ReactElement, useState } from 'react';
import type { Settings } from '../../../common/dashboards/definition.ts';
import { api, useAction } from '../../api/index.ts';
import { Choice, FormDialog, Switch } from '../../ui/index.ts';
import { intervalsWith, labelOfInterval } from '../view/intervals.ts';
import { applied, useDashboard } from './draft.ts';

const INTERVAL_FIELDS = [
  { name: 'refresh_seconds', label: 'Auto-refresh', hint: 'How often an open page asks for new data.' },
  {
    name: 'query_cache_seconds',
    label: 'Cache results for',
    hint: 'Viewers and auto-refresh share a result for this long. Refresh passes over it.',
  },
] as const;

export function SettingsDialog({ id, onClose }: { id: string; onClose(): void }): ReactElement {
  const { draft } = useDashboard(id);
  const [changes, setChanges] = useState<Partial<Settings>>({});
  const settings = { ...draft.settings, ...changes };
  const save = useAction(
    () => applied(id, api.dashboards.configure({ id, revision: draft.revision, ...changes })),
    {
      inlineError: true,
      onSuccess: onClose,
    },
  );
  return (
    <FormDialog
      size="sm"
      title="Dashboard settings"
      description="They reach viewers when you publish."
      submitLabel="Save"
      pending={save.isPending}
      error={save.error}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {INTERVAL_FIELDS.map(({ name, label, hint }) => (
        <Choice
          key={name}
          label={label}
          hint={hint}
          options={intervalsWith(draft.settings[name]).map((seconds) => [seconds, labelOfInterval(seconds)])}
          value={settings[name]}
          onChange={(value) => setChanges({ ...changes, [name]: value })}
        />
      ))}
      <Switch
        label="Public links run the queries, as the publisher"
        checked={settings.public_live}
        onChange={(public_live) => setChanges({ ...changes, public_live })}
      />
    </FormDialog>
  );
}
