import { KeyRound, Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Token } from '../../common/operations/accounts.ts';
import { api, useAction, useApi } from '../api/index.ts';
import {
  Button,
  Choice,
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
  SecretDialog,
  Section,
  Table,
} from '../ui/index.ts';

const COLUMNS: Column<Token>[] = [
  { header: 'Name', cell: ({ name }) => <Item leading={<KeyRound />} title={name} /> },
  ...CREDENTIAL_COLUMNS,
];

export function Tokens(): ReactElement {
  const tokens = useApi(api.tokens.list, {});
  const revoke = useAction(api.tokens.revoke);
  const create = (
    <Button
      variant="primary"
      icon={Plus}
      onClick={() => openDialog((close) => <TokenDialog onClose={close} />)}
    >
      New token
    </Button>
  );
  const description = (
    <>
      A token lets a script or the command line act as you, through the <a href="/docs">API</a>.
    </>
  );
  return (
    <>
      <Section title="Personal tokens" description={description} actions={create}>
        <Loaded query={tokens}>
          {({ items }) => (
            <Table
              label="Personal tokens"
              rows={items}
              columns={COLUMNS}
              actions={({ id, name }) => (
                <RemoveButton
                  verb="Revoke"
                  name={name}
                  description="Whatever uses it stops working at once. This cannot be undone."
                  onConfirm={() => revoke.mutate({ id })}
                />
              )}
              empty={
                <EmptyState
                  icon={KeyRound}
                  title="No tokens yet"
                  description="Make one here, or sign in from a terminal."
                />
              }
            />
          )}
        </Loaded>
      </Section>
      <Section title="Command line" description="This signs in from a terminal, and makes a token for it.">
        <CopyField label="command" value={`aether login ${location.origin}`} />
      </Section>
    </>
  );
}

function TokenDialog({ onClose }: { onClose(): void }): ReactElement {
  const [name, setName] = useState('');
  const [days, setDays] = useState('90');
  const create = useAction(api.tokens.create, { inlineError: true });
  if (create.data) {
    return (
      <SecretDialog label="token" secret={create.data.token} onClose={onClose}>
        Set it as <code>AETHER_TOKEN</code>, or send it as <code>Authorization: Bearer</code>.
      </SecretDialog>
    );
  }
  const submit = (): void => create.mutate({ name, expiresInDays: days ? Number(days) : undefined });
  return (
    <FormDialog
      size="sm"
      title="New token"
      submitLabel="Create"
      onSubmit={submit}
      disabled={!name.trim()}
      pending={create.isPending}
      error={create.error}
      onClose={onClose}
    >
      <Field label="Name" hint="What will use it.">
        <Input value={name} maxLength={200} onChange={(event) => setName(event.target.value)} />
      </Field>
      <Choice
        label="Expires"
        options={[
          ['30', 'In 30 days'],
          ['90', 'In 90 days'],
          ['365', 'In a year'],
          ['', 'Never'],
        ]}
        value={days}
        onChange={setDays}
      />
    </FormDialog>
  );
}
