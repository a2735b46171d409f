import { KeyRound, Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { SshKey } from '../../common/operations/ssh.ts';
import { PRIVATE_KEY } from '../../common/ssh/names.ts';
import { api, useAction, useApi } from '../api/index.ts';
import {
  Button,
  Callout,
  type Column,
  CopyField,
  CREDENTIAL_COLUMNS,
  EmptyState,
  Field,
  FormDialog,
  Input,
  Item,
  Loaded,
  openDialog,
  RemoveButton,
  Section,
  Table,
  Textarea,
} from '../ui/index.ts';
import styles from './ssh.module.css';

const COLUMNS: Column<SshKey>[] = [
  {
    header: 'Name',
    cell: ({ name, fingerprint }) => <Item leading={<KeyRound />} title={name} description={fingerprint} />,
  },
  ...CREDENTIAL_COLUMNS,
];

export function SshSettings(): ReactElement {
  const keys = useApi(api.ssh.listKeys, {});
  const remove = useAction(api.ssh.removeKey);
  const add = (
    <Button
      variant="primary"
      icon={Plus}
      onClick={() => openDialog((close) => <KeyDialog onClose={close} />)}
    >
      Add key
    </Button>
  );
  return (
    <>
      <Section
        title="SSH keys"
        description="A key lets git, ssh and your editor reach your workspaces, runs and environment."
        actions={add}
      >
        <Loaded query={keys}>
          {({ items }) => (
            <Table
              label="SSH keys"
              rows={items}
              columns={COLUMNS}
              actions={({ id, name }) => (
                <RemoveButton
                  verb="Remove"
                  name={name}
                  description="Every connection that uses it ends at once."
                  onConfirm={() => remove.mutate({ id })}
                />
              )}
              empty={
                <EmptyState
                  icon={KeyRound}
                  title="No keys yet"
                  description="Add one here, or with the command below."
                />
              }
            />
          )}
        </Loaded>
      </Section>
      <ThisServer />
    </>
  );
}

function ThisServer(): ReactElement {
  const server = useApi(api.ssh.get, {});
  return (
    <Loaded query={server}>
      {({ host, port, problem, fingerprint }) =>
        port === null ? (
          <Callout tone="warning">{problem}</Callout>
        ) : (
          <>
            <Section
              title="Set up your machine"
              description="This adds your key if you have none here, and the host “aether” to your SSH configuration."
            >
              <CopyField
                label="set-up commands"
                value={`aether login ${location.origin}\naether ssh-config`}
              />
            </Section>
            <Section title="Host key" description={`Port ${port} of ${host} answers with this key.`}>
              <CopyField label="fingerprint" value={fingerprint} />
            </Section>
          </>
        )
      }
    </Loaded>
  );
}

function KeyDialog({ onClose }: { onClose(): void }): ReactElement {
  const [key, setKey] = useState('');
  const [name, setName] = useState('');
  const add = useAction(api.ssh.addKey, { inlineError: true, onSuccess: onClose });
  const isPrivate = PRIVATE_KEY.test(key);
  return (
    <FormDialog
      title="Add an SSH key"
      submitLabel="Add"
      onSubmit={() => add.mutate({ key, name: name.trim() || undefined })}
      disabled={!key.trim() || isPrivate}
      pending={add.isPending}
      error={add.error}
      onClose={onClose}
    >
      <Field label="Public key" hint="The contents of a file such as ~/.ssh/id_ed25519.pub.">
        <Textarea
          className={styles.key}
          rows={4}
          spellCheck={false}
          placeholder="ssh-ed25519 AAAA…"
          value={key}
          onChange={(event) => setKey(event.target.value)}
        />
      </Field>
      {isPrivate && (
        <Callout tone="warning">
          That is a private key, and has not been sent. Paste the .pub file beside it.
        </Callout>
      )}
      <Field label="Name" hint="The key's comment, if you leave this empty.">
        <Input value={name} maxLength={200} onChange={(event) => setName(event.target.value)} />
      </Field>
    </FormDialog>
  );
}
