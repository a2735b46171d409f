import { Link } from '@tanstack/react-router';
import { CodeXml } from 'lucide-react';
import type { ReactElement } from 'react';
import { SSH_ALIAS, SSH_USERS } from '../../common/ssh/names.ts';
import { INSIDE } from '../../common/supervisor/layout.ts';
import { api, useApi } from '../api/index.ts';
import { Button, Callout, CopyField, Dialog, IconButton, Loaded, openDialog } from '../ui/index.ts';
import styles from './ssh.module.css';

interface Props {
  /** The member's environment, unless given. */
  runId?: string;
}

const EDITORS = [
  { name: 'VS Code', prefix: 'vscode://vscode-remote/ssh-remote+' },
  { name: 'Cursor', prefix: 'cursor://vscode-remote/ssh-remote+' },
  { name: 'Zed', prefix: 'zed://ssh/' },
];

export function OpenInEditor(props: Props): ReactElement {
  const open = (): void => void openDialog((close) => <EditorDialog {...props} onClose={close} />);
  return <IconButton icon={CodeXml} label="Open in editor" className={styles.opener} onClick={open} />;
}

function EditorDialog({ runId, onClose }: Props & { onClose(): void }): ReactElement {
  const server = useApi(api.ssh.get, {});
  const description = runId
    ? "Work in this run's checkout, beside its agent."
    : 'Work in your home, which every run of yours shares.';
  return (
    <Dialog title="Open in editor" description={description} onClose={onClose}>
      <Loaded query={server}>
        {({ port, problem, environmentUser }) =>
          port === null ? (
            <Callout tone="warning">{problem}</Callout>
          ) : (
            <OverSsh runId={runId} user={runId ?? environmentUser} onClose={onClose} />
          )
        }
      </Loaded>
      <section className={styles.step}>
        <h3>Open a dev server on your machine</h3>
        <CopyField label="forward command" value={`aether forward ${runId ?? SSH_USERS.environment} 3000`} />
      </section>
    </Dialog>
  );
}

function OverSsh({ runId, user, onClose }: Props & { user: string; onClose(): void }): ReactElement {
  const host = `${user}@${SSH_ALIAS}`;
  const folder = runId ? INSIDE.checkout : INSIDE.home;
  return (
    <>
      <section className={styles.step}>
        <h3>Once on each machine</h3>
        <CopyField label="set-up commands" value={`aether login ${location.origin}\naether ssh-config`} />
        <p>
          It tells ssh about this server, and adds{' '}
          <Link to="/settings/$id" params={{ id: 'ssh' }} onClick={onClose}>
            your key
          </Link>
          .
        </p>
      </section>
      <section className={styles.step}>
        <h3>Then open it</h3>
        <div className={styles.editors}>
          {EDITORS.map(({ name, prefix }) => (
            <Button key={name} asChild>
              <a href={prefix + host + folder}>{name}</a>
            </Button>
          ))}
        </div>
        <CopyField label="ssh command" value={`ssh ${host}`} />
      </section>
    </>
  );
}
