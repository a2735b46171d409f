import { FolderGit2, RefreshCw, SquarePen, Unplug } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { GitHubStatus, GitIdentity } from '../../common/operations/github.ts';
import { api, useAction, useApi } from '../api/index.ts';
import {
  askToConfirm,
  Button,
  Callout,
  ErrorCallout,
  Field,
  FormDialog,
  IconButton,
  Input,
  Item,
  Loaded,
  openDialog,
  RelativeTime,
  Section,
  toast,
} from '../ui/index.ts';
import { ConnectGitHub, Failure, useGitHubStatus } from './connection.tsx';
import styles from './github.module.css';
import { ImportDialog } from './import-dialog.tsx';

export function GitHubSettings(): ReactElement {
  const status = useGitHubStatus();
  const identity = useApi(api.github.identity, {});
  const warning = status.data?.warning;
  return (
    <>
      <Section
        title="GitHub account"
        description="The login and the signing key are kept in your home, so your runs have them, and so does anyone who may steer those."
      >
        <Loaded query={status}>
          {(now) =>
            now.account && !now.device ? (
              <Account status={now} account={now.account} />
            ) : (
              <ConnectGitHub status={now} />
            )
          }
        </Loaded>
      </Section>
      <Section
        title="Git identity"
        description="Your runs, merges and pull requests commit under this name and address."
      >
        <div className={styles.stack}>
          <Loaded query={identity}>{(now) => <Identity identity={now} />}</Loaded>
          {warning && (
            <Callout tone="warning" title={warning.message}>
              {warning.remedy}
            </Callout>
          )}
        </div>
      </Section>
    </>
  );
}

interface AccountProps {
  status: GitHubStatus;
  account: NonNullable<GitHubStatus['account']>;
}

function Account({ status: { host, failure }, account }: AccountProps): ReactElement {
  const check = useAction(api.github.connect, {
    inlineError: true,
    onSuccess: ({ device }) => device || toast('The login and the signing key are in order'),
  });
  const disconnect = useAction(api.github.disconnect);

  async function askAndDisconnect(): Promise<void> {
    const description =
      'Your runs lose the login. Private repositories that you imported, and your pull requests, are no longer followed.';
    if (
      await askToConfirm({ title: `Disconnect ${account.login}?`, description, confirmLabel: 'Disconnect' })
    )
      disconnect.mutate({});
  }

  return (
    <div className={styles.stack}>
      {check.error ? <ErrorCallout error={check.error} /> : failure && <Failure {...failure} />}
      <dl className={styles.facts}>
        <dt>Account</dt>
        <dd>
          <a href={account.url} target="_blank" rel="noreferrer">
            {account.login}
          </a>{' '}
          at {host}
        </dd>
        <dt>Signing key</dt>
        <dd>
          <code>{account.fingerprint}</code>
        </dd>
        <dt>Confirmed</dt>
        <dd>
          <RelativeTime at={account.connectedAt} />
        </dd>
      </dl>
      <div className={styles.buttons}>
        <Button
          variant="primary"
          icon={FolderGit2}
          onClick={() => openDialog((close) => <ImportDialog onClose={close} />)}
        >
          Add a repository
        </Button>
        <Button icon={RefreshCw} loading={check.isPending} onClick={() => check.mutate({})}>
          Check and repair
        </Button>
        <Button icon={Unplug} loading={disconnect.isPending} onClick={askAndDisconnect}>
          Disconnect
        </Button>
      </div>
    </div>
  );
}

function Identity({ identity }: { identity: GitIdentity }): ReactElement {
  const edit = (): void => openDialog((close) => <IdentityDialog identity={identity} onClose={close} />);
  return (
    <div className={styles.card}>
      <Item
        title={identity.name}
        description={identity.email}
        trailing={<IconButton icon={SquarePen} label="Change your git identity" onClick={edit} />}
      />
    </div>
  );
}

function IdentityDialog({ identity, onClose }: { identity: GitIdentity; onClose(): void }): ReactElement {
  const [name, setName] = useState(identity.name);
  const [email, setEmail] = useState(identity.email);
  const save = useAction(api.github.setIdentity, { inlineError: true, onSuccess: onClose });
  return (
    <FormDialog
      title="Change your git identity"
      submitLabel="Save"
      onClose={onClose}
      onSubmit={() => save.mutate({ name, email })}
      disabled={!name.trim() || !email.trim()}
      pending={save.isPending}
      error={save.error}
    >
      <Field label="Name">
        <Input data-autofocus value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
      <Field label="Email" hint="Anyone who can read a commit can read this.">
        <Input
          inputMode="email"
          autoCapitalize="off"
          value={email}
          onChange={(event) => setEmail(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}
