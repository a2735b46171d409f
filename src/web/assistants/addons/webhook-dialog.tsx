import { type ReactElement, useState } from 'react';
import { WEBHOOK_FIELD_TYPES, WEBHOOK_METHODS } from '../../../common/assistants/limits.ts';
import { api, useApi } from '../../api/index.ts';
import { Choice, Field, Input, plainOptions } from '../../ui/index.ts';
import styles from '../assistants.module.css';
import { AddonDialog, type AddonDialogProps, BudgetField, DescriptionField } from './addon-dialog.tsx';
import { FieldRows } from './field-rows.tsx';
import { type HeaderDraft, HeaderRows, headersOf } from './header-rows.tsx';

export function WebhookDialog(props: AddonDialogProps<'webhook'>): ReactElement {
  const { id, saved } = props;
  const [description, setDescription] = useState(saved?.description ?? '');
  const [url, setUrl] = useState(saved?.url ?? '');
  const [method, setMethod] = useState(saved?.method ?? 'POST');
  const [fields, setFields] = useState(saved?.fields ?? []);
  const [headers, setHeaders] = useState<HeaderDraft>();
  const [timeoutMs, setTimeoutMs] = useState(saved?.timeoutMs);
  const hosts = useApi(api.addons.list, { id }).data?.webhookHosts ?? [];
  const settings = { description, url, method, fields, timeoutMs, headers: headersOf(headers) };
  return (
    <AddonDialog
      {...props}
      what="webhook"
      isFilled={Boolean(description && url)}
      save={(common) => api.addons.saveWebhook({ ...common, ...settings })}
    >
      <DescriptionField value={description} onChange={setDescription} />
      <Field label="Address" hint={`This server allows ${hosts.join(', ') || 'no host'}.`}>
        <Input mono type="url" value={url} onChange={(event) => setUrl(event.target.value)} />
      </Field>
      <div className={styles.columns}>
        <Choice
          label="Method"
          hint="Fields go as JSON, or for GET and DELETE as the query."
          options={plainOptions(WEBHOOK_METHODS)}
          value={method}
          onChange={setMethod}
        />
        <BudgetField ms={timeoutMs} onChange={setTimeoutMs} />
      </div>
      <FieldRows word="Field" types={WEBHOOK_FIELD_TYPES} fields={fields} onChange={setFields} />
      <HeaderRows savedNames={saved?.headerNames} rows={headers} onChange={setHeaders} />
    </AddonDialog>
  );
}
