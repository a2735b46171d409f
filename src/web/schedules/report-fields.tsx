import { Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ScheduleSettings } from '../../common/operations/schedules.ts';
import { api, useApi } from '../api/index.ts';
import { openWebhookDialog } from '../delivery/index.ts';
import { Button, Checkbox, Choice, Field, Input, type Option, optionsOf } from '../ui/index.ts';
import styles from './schedules.module.css';
import { CONDITIONS } from './states.tsx';
import type { TargetParts, TargetRef } from './use-target.ts';

interface SettingsProps {
  settings: ScheduleSettings;
  onChange(fields: Partial<ScheduleSettings>): void;
}

interface ReportFieldsProps extends SettingsProps, Pick<TargetParts, 'queries'> {
  type: TargetRef['type'];
}

/** Whom a schedule tells, when, and of what. */
export function ReportFields({ type, queries, settings, onChange }: ReportFieldsProps): ReactElement {
  const { notify, query } = settings;
  const named = queries.map(({ id, label }): Option => [id, label]);
  return (
    <fieldset className={styles.group}>
      <legend>Report</legend>
      <div className={styles.fields}>
        <Choice
          label="Send"
          options={optionsOf(CONDITIONS).filter(([value]) => value !== 'rows' || type !== 'task')}
          value={notify}
          onChange={(next) => onChange({ notify: next })}
        />
        {type !== 'task' && (notify === 'always' || notify === 'rows') && (
          <Choice
            label="Rows from"
            options={[['', type === 'notebook' ? 'The last query' : 'Every widget'], ...named]}
            otherwise="One that is gone"
            value={query ?? ''}
            onChange={(next) => onChange({ query: next || null })}
          />
        )}
      </div>
      {notify !== 'never' && <Destinations settings={settings} onChange={onChange} />}
    </fieldset>
  );
}

function Destinations({ settings: { inbox, emails, webhook }, onChange }: SettingsProps): ReactElement {
  const [typed, setTyped] = useState(emails.join(', '));
  const canEmail = useApi(api.deliveries.settings, {}).data?.canEmail ?? true;
  const webhooks = useApi(api.webhooks.list, {}).data?.items.map(({ id, name }): Option => [id, name]) ?? [];
  function type(text: string): void {
    setTyped(text);
    onChange({ emails: text.split(/[\s,;]+/).filter(Boolean) });
  }
  return (
    <>
      <div className={styles.fields}>
        <Field
          label="Email to"
          hint={canEmail ? 'With a summary and CSV' : 'This server has no mail server yet'}
        >
          <Input
            inputMode="email"
            placeholder={canEmail ? 'Addresses, with commas between' : undefined}
            disabled={!canEmail && emails.length === 0}
            value={typed}
            onChange={(event) => type(event.target.value)}
          />
        </Field>
        <div className={styles.webhook}>
          <Choice
            label="Post to"
            options={[['', 'No webhook'], ...webhooks]}
            otherwise="One that is gone"
            value={webhook ?? ''}
            onChange={(next) => onChange({ webhook: next || null })}
          />
          <Button
            icon={Plus}
            aria-label="New webhook"
            title="New webhook"
            onClick={() => openWebhookDialog(({ id }) => onChange({ webhook: id }))}
          />
        </div>
      </div>
      <Checkbox
        label="Put it in my Inbox"
        checked={inbox}
        onChange={(checked) => onChange({ inbox: checked })}
      />
    </>
  );
}
