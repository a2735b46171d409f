// The sections of a workspace's settings that say what a run finds in its sandbox.
import { KeyRound, Plus, SquarePen, Trash2, Variable as VariableIcon } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Variable } from '../../common/operations/run-settings.ts';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { api, useAction, useApi } from '../api/index.ts';
import {
  askToConfirm,
  Button,
  Checkbox,
  Field,
  FormDialog,
  IconButton,
  Input,
  List,
  ListRow,
  Loaded,
  Muted,
  openDialog,
  Section,
  Textarea,
  toast,
} from '../ui/index.ts';
import styles from './run-settings.module.css';

export function VariablesSection({ workspace: { id, actions } }: { workspace: Workspace }): ReactElement {
  const variables = useApi(api.variables.list, { id }, { watch: id });
  const remove = useAction(api.variables.remove);
  const mayManage = actions.includes('manage');
  const edit = (variable?: Variable): void => {
    openDialog((close) => <VariableDialog id={id} variable={variable} onClose={close} />);
  };
  const confirmThenRemove = async ({ name }: Variable): Promise<void> => {
    const question = {
      title: `Remove ${name}?`,
      description: 'Runs at work keep it.',
      confirmLabel: 'Remove',
    };
    if (await askToConfirm(question)) remove.mutate({ id, name });
  };
  const rowOf = (variable: Variable): ReactElement => (
    <ListRow
      key={variable.name}
      leading={variable.secret ? <KeyRound /> : <VariableIcon />}
      title={<code>{variable.name}</code>}
      description={variable.secret ? 'Secret' : variable.value}
      trailing={
        mayManage && (
          <>
            <IconButton icon={SquarePen} label={`Change ${variable.name}`} onClick={() => edit(variable)} />
            <IconButton
              icon={Trash2}
              label={`Remove ${variable.name}`}
              onClick={() => confirmThenRemove(variable)}
            />
          </>
        )
      }
    />
  );
  return (
    <Section
      title="Variables and secrets"
      description="The set-up script and the agent get these. A secret is never shown again, but whoever may launch can have an agent print it."
      actions={
        mayManage && (
          <Button icon={Plus} onClick={() => edit()}>
            Add variable
          </Button>
        )
      }
    >
      <Loaded query={variables}>
        {({ items }) =>
          items.length > 0 ? <List label="Variables">{items.map(rowOf)}</List> : <Muted>None yet.</Muted>
        }
      </Loaded>
    </Section>
  );
}

function VariableDialog({
  id,
  variable,
  onClose,
}: {
  id: string;
  variable?: Variable | undefined;
  onClose(): void;
}): ReactElement {
  const [name, setName] = useState(variable?.name ?? '');
  const [value, setValue] = useState(variable?.value ?? '');
  const [secret, setSecret] = useState(variable?.secret ?? true);
  const save = useAction(api.variables.set, { inlineError: true, onSuccess: onClose });
  return (
    <FormDialog
      title={variable ? `Change ${variable.name}` : 'Add a variable'}
      submitLabel="Save"
      onClose={onClose}
      onSubmit={() => save.mutate({ id, name: name.trim(), value, secret })}
      disabled={name.trim() === '' || (value === '' && (secret || variable?.secret === true))}
      pending={save.isPending}
      error={save.error}
    >
      {!variable && (
        <Field label="Name">
          <Input
            mono
            data-autofocus
            placeholder="NPM_TOKEN"
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        </Field>
      )}
      <Field label={variable?.secret ? 'New value' : 'Value'}>
        <Textarea mono spellCheck={false} value={value} onChange={(event) => setValue(event.target.value)} />
      </Field>
      <Checkbox label="Secret: never show it again" checked={secret} onChange={setSecret} />
    </FormDialog>
  );
}

export function SetupSection({ workspace: { id, actions } }: { workspace: Workspace }): ReactElement {
  const setup = useApi(api.setup.get, { id }, { watch: id });
  const [draft, setDraft] = useState<string>();
  const save = useAction(api.setup.set, {
    onSuccess() {
      setDraft(undefined);
      toast('Set-up script saved');
    },
  });
  const mayManage = actions.includes('manage');
  return (
    <Section
      title="Set-up script"
      description="Runs once in each run's checkout before the agent, with the launcher's home. If a command fails, so does the launch."
    >
      <Loaded query={setup}>
        {({ script }) => (
          <div className={styles.form}>
            <Textarea
              mono
              rows={4}
              spellCheck={false}
              aria-label="Set-up script"
              placeholder={mayManage ? 'npm ci' : 'None'}
              readOnly={!mayManage}
              value={draft ?? script}
              onChange={(event) => setDraft(event.target.value)}
            />
            {mayManage && (
              <Button
                loading={save.isPending}
                disabled={draft === undefined}
                onClick={() => save.mutate({ id, script: draft ?? script })}
              >
                Save script
              </Button>
            )}
          </div>
        )}
      </Loaded>
    </Section>
  );
}
