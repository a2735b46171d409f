import { type ComponentProps, type ReactElement, useState } from 'react';
import type { Connection, ConnectionInput, Connector } from '../../../common/operations/connectors.ts';
import {
  CONNECTOR_KINDS,
  DEFAULT_CONNECTION,
  KINDS,
  kindOfUrl,
  usualPort,
} from '../../../common/sql/connector-kinds.ts';
import { api, useAction } from '../../api/index.ts';
import {
  Button,
  Callout,
  Checkbox,
  Choice,
  Field,
  FormDialog,
  Input,
  openDialog,
  optionsOf,
  SegmentedControl,
  Textarea,
} from '../../ui/index.ts';
import { durationOf } from '../duration.ts';
import styles from './connectors.module.css';

export const TLS_NAMES: Record<Connection['tls'], string> = {
  prefer: 'If the server offers it',
  require: 'Required',
  'verify-full': 'Required, with a verified certificate',
  disable: 'Off',
};

const BLANK: Connection = { ...DEFAULT_CONNECTION, port: 5432 };

const FORMS = [
  { value: 'url', label: 'URL' },
  { value: 'fields', label: 'Fields' },
] as const;

type Draft = Connection & { name: string; url: string; password?: string; form: 'url' | 'fields' };

interface ConnectorDialogProps {
  /** Without one, the dialog adds a connector. */
  connector?: Connector;
  onSaved?(connector: Connector): unknown;
}

export function openConnectorDialog(props: ConnectorDialogProps): void {
  openDialog((close) => <ConnectorDialog {...props} onClose={close} />);
}

function inputOf(draft: Draft): ConnectionInput {
  const { url, kind, host, port, database, user, password, tls, caCertificate, readOnly, timeoutSeconds } =
    draft;
  const place =
    draft.form === 'url'
      ? { url: url.trim() }
      : {
          kind,
          host,
          port,
          database: KINDS[kind].hasDatabases ? database : '',
          user,
          password,
          tls,
          caCertificate,
        };
  return { ...place, readOnly, timeoutSeconds };
}

/** The kind follows a pasted URL, and the port follows the kind until someone has chosen another. */
function changed(draft: Draft, changes: Partial<Draft>): Draft {
  const next = { ...draft, ...changes, kind: kindOfUrl(changes.url ?? '') ?? changes.kind ?? draft.kind };
  const hasUsualPort = changes.port === undefined && draft.port === usualPort(draft.kind, draft.tls);
  return hasUsualPort ? { ...next, port: usualPort(next.kind, next.tls) } : next;
}

function ConnectorDialog({
  connector,
  onSaved,
  onClose,
}: ConnectorDialogProps & { onClose(): void }): ReactElement {
  const [draft, setDraft] = useState<Draft>({
    ...BLANK,
    name: '',
    url: '',
    ...connector,
    form: connector ? 'fields' : 'url',
  });
  const id = connector?.id;
  const test = useAction(() => api.connectors.test({ id, ...inputOf(draft) }), { inlineError: true });
  const save = useAction(
    () =>
      id
        ? api.connectors.update({ id, ...inputOf(draft) })
        : api.connectors.create({ name: draft.name, ...inputOf(draft) }),
    {
      inlineError: true,
      invalidates: [api.connectors.list, api.connectors.get, api.connectors.schema],
      onSuccess(saved) {
        onClose();
        return onSaved?.(saved);
      },
    },
  );
  function change(changes: Partial<Draft>): void {
    setDraft(changed(draft, changes));
    test.reset();
    save.reset();
  }
  const isFilled = (
    draft.form === 'url' ? [draft.url] : KINDS[draft.kind].needs.map((field) => draft[field])
  ).every(Boolean);
  return (
    <FormDialog
      title={connector ? 'Edit connection' : 'New connector'}
      submitLabel={connector ? 'Save' : 'Add connector'}
      onSubmit={save.mutate}
      onClose={onClose}
      pending={save.isPending}
      disabled={!isFilled || !draft.name.trim()}
      error={save.error ?? test.error}
      footer={
        <Button
          className={styles.test}
          disabled={!isFilled}
          loading={test.isPending}
          onClick={() => test.mutate()}
        >
          Test connection
        </Button>
      }
    >
      <ConnectionFields draft={draft} change={change} connector={connector} />
      {test.data && <Connected {...test.data} />}
    </FormDialog>
  );
}

export function Connected(test: { version: string; user: string; durationMs: number }): ReactElement {
  return (
    <Callout tone="success" title={`Connected as ${test.user} in ${durationOf(test.durationMs)}`}>
      {test.version}
    </Callout>
  );
}

interface FieldsProps {
  draft: Draft;
  change(changes: Partial<Draft>): void;
  connector: Connector | undefined;
}

function bind({ draft, change }: FieldsProps, key: keyof Draft): ComponentProps<'input'> {
  const isNumber = typeof draft[key] === 'number';
  return {
    type: isNumber ? 'number' : 'text',
    spellCheck: false,
    value: String(draft[key] || ''),
    onChange: ({ target }) => change({ [key]: isNumber ? Number(target.value) : target.value }),
  };
}

function ConnectionFields(props: FieldsProps): ReactElement {
  const { draft, change, connector } = props;
  return (
    <>
      {!connector && (
        <>
          <div className={styles.fields}>
            <Field label="Name">
              <Input {...bind(props, 'name')} maxLength={200} placeholder="Production replica" />
            </Field>
            <Choice
              label="Kind"
              options={CONNECTOR_KINDS.map((kind) => [kind, KINDS[kind].label])}
              value={draft.kind}
              onChange={(value) => change({ kind: value })}
            />
          </div>
          <SegmentedControl
            label="Connect with"
            className={styles.forms}
            options={FORMS}
            value={draft.form}
            onChange={(form) => change({ form })}
          />
        </>
      )}
      {draft.form === 'fields' ? (
        <PlaceFields {...props} />
      ) : (
        <Field label="Connection URL" hint="The password is stored encrypted, and is never shown again.">
          <Input mono {...bind(props, 'url')} placeholder={KINDS[draft.kind].exampleUrl} />
        </Field>
      )}
      <Field label="Stop queries after (seconds)">
        <Input {...bind(props, 'timeoutSeconds')} required min={1} max={86_400} className={styles.short} />
      </Field>
      <Checkbox
        label="Read-only: refuse queries that write"
        checked={draft.readOnly}
        onChange={(readOnly) => change({ readOnly })}
      />
    </>
  );
}

function PlaceFields(props: FieldsProps): ReactElement {
  const { draft, change, connector } = props;
  const { hasDatabases, needs } = KINDS[draft.kind];
  return (
    <div className={styles.fields}>
      <Field label="Host">
        <Input {...bind(props, 'host')} placeholder="db.example.com" />
      </Field>
      <Field label="Port">
        <Input {...bind(props, 'port')} required min={1} max={65_535} />
      </Field>
      {hasDatabases && (
        <Field label="Database">
          <Input {...bind(props, 'database')} placeholder={needs.includes('database') ? '' : 'Optional'} />
        </Field>
      )}
      <Choice
        label="TLS"
        className={hasDatabases ? undefined : styles.whole}
        options={optionsOf(TLS_NAMES)}
        value={draft.tls}
        onChange={(value) => change({ tls: value })}
      />
      <Field label="User">
        <Input {...bind(props, 'user')} placeholder={needs.includes('user') ? '' : 'Optional'} />
      </Field>
      <Field label="Password">
        <Input
          {...bind(props, 'password')}
          type="password"
          autoComplete="new-password"
          placeholder={connector?.hasPassword ? 'Unchanged' : ''}
        />
      </Field>
      {draft.tls === 'verify-full' && (
        <Field
          label="CA certificate"
          hint="In PEM. Leave it empty to trust the system’s authorities."
          className={styles.whole}
        >
          <Textarea
            mono
            value={draft.caCertificate}
            onChange={(event) => change({ caCertificate: event.target.value })}
          />
        </Field>
      )}
    </div>
  );
}
