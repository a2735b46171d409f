// A workspace that has no commit yet: being imported, failed, or waiting for a push.
import { Link } from '@tanstack/react-router';
import { FolderGit2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { Button, Callout, CopyField, EmptyState, ErrorCallout, Section, Spinner } from '../ui/index.ts';
import { UrlField } from './add-dialog.tsx';
import styles from './workspace.module.css';

interface Props {
  workspace: Workspace;
}

export function cloneUrlOf(workspace: Workspace): string {
  return location.origin + workspace.clonePath;
}

export function TokenHint(): ReactElement {
  return (
    <p className={styles.hint}>
      When git asks, give any user name, and a <Link to="/settings/tokens">personal token</Link> as the
      password.
    </p>
  );
}

export function Importing({ workspace }: Props): ReactElement {
  return (
    <EmptyState
      icon={FolderGit2}
      title="Importing the repository"
      description={`Copying ${workspace.remoteUrl}. You can leave this page. To cancel, move the workspace to the trash.`}
    >
      <Spinner label="Importing" />
    </EmptyState>
  );
}

export function FailedImport({ workspace }: Props): ReactElement {
  const [url, setUrl] = useState(workspace.remoteUrl ?? '');
  const mirror = useApi(api.mirrors.get, { id: workspace.id });
  const retry = useAction(api.workspaces.retry, { inlineError: true });
  return (
    <form
      className={styles.setUp}
      onSubmit={(event) => {
        event.preventDefault();
        retry.mutate({ id: workspace.id, url });
      }}
    >
      <Section title="The import failed">
        {retry.error ? (
          <ErrorCallout error={retry.error} />
        ) : (
          <Callout tone="danger" title={workspace.failure?.message}>
            {workspace.failure?.remedy}
          </Callout>
        )}
        {workspace.actions.includes('manage') && (
          <>
            <UrlField value={url} onChange={setUrl} kept={Boolean(mirror.data?.url)} />
            <div>
              <Button type="submit" variant="primary" loading={retry.isPending}>
                Try again
              </Button>
            </div>
          </>
        )}
      </Section>
    </form>
  );
}

export function PushInstructions({ workspace }: Props): ReactElement {
  if (!workspace.actions.includes('push')) {
    const description = `Its repository has no commits yet. Ask ${workspace.owner.name} to push one.`;
    return <EmptyState icon={FolderGit2} title="This workspace is empty" description={description} />;
  }
  const commands = `git remote add aether ${cloneUrlOf(workspace)}\ngit push aether HEAD`;
  return (
    <div className={styles.setUp}>
      <Section
        title="Push your repository"
        description="Run this in your clone. The branch that you push becomes the one that runs start from."
      >
        <CopyField label="push commands" value={commands} />
        <TokenHint />
      </Section>
      <p className={styles.waiting}>
        <Spinner /> Waiting for the first push
      </p>
    </div>
  );
}
