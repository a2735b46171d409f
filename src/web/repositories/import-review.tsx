// What an import has fetched. Nothing can run on it until it is accepted.
import { Check, File, Folder, FolderGit2, RefreshCw } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Mirror } from '../../common/operations/mirrors.ts';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { countOf } from '../../common/words.ts';
import { api, useAction } from '../api/index.ts';
import { Button, Callout, EmptyState, Muted, Section, Spinner, Table } from '../ui/index.ts';
import { COMMIT_COLUMNS } from './history.tsx';
import styles from './import-review.module.css';

export function ImportReview({ workspace, mirror }: { workspace: Workspace; mirror: Mirror }): ReactElement {
  const { id, actions } = workspace;
  const { url, branch, revision, failure } = mirror;
  const accept = useAction(api.mirrors.accept, { invalidates: [api.workspaces.get, api.mirrors.get] });
  // A failure is stored, and shows below.
  const fetch = useAction(api.mirrors.fetch, { inlineError: true });
  if (!revision && !failure) {
    return (
      <EmptyState
        icon={FolderGit2}
        title="Fetching the repository"
        description={`Copying ${url}. You can leave this page. To cancel, move the workspace to the trash.`}
      >
        <Spinner label="Fetching" />
      </EmptyState>
    );
  }
  return (
    <div className={styles.review}>
      <Section
        title="Review the repository"
        description={`Fetched from ${url}. Agents will run its code with their launcher's home, so use it only if you trust it.`}
      >
        {failure && (
          <Callout tone="danger" title={`The fetch failed. ${failure.message}`}>
            {failure.remedy}
          </Callout>
        )}
        {revision && <Revision branch={branch} revision={revision} />}
      </Section>
      {actions.includes('manage') ? (
        <div className={styles.buttons}>
          {revision && (
            <Button
              variant="primary"
              icon={Check}
              loading={accept.isPending}
              onClick={() => accept.mutate({ id, commit: revision.commit })}
            >
              Use repository
            </Button>
          )}
          <Button icon={RefreshCw} loading={fetch.isPending} onClick={() => fetch.mutate({ id })}>
            Fetch again
          </Button>
        </div>
      ) : (
        <Muted>{workspace.owner.name} can accept it.</Muted>
      )}
    </div>
  );
}

function Revision({
  branch,
  revision,
}: {
  branch: string;
  revision: NonNullable<Mirror['revision']>;
}): ReactElement {
  return (
    <>
      <p>
        <code>{branch}</code> is at <code>{revision.commit.slice(0, 7)}</code>, and has{' '}
        {countOf(revision.commitCount, 'commit')}.
      </p>
      <ul className={styles.entries} aria-label="Files at the top">
        {revision.entries.map((name) => (
          <li key={name}>
            {name.endsWith('/') ? <Folder /> : <File />}
            <span>{name.replace(/\/$/, '')}</span>
          </li>
        ))}
      </ul>
      <Table label="Newest commits" rows={revision.commits} columns={COMMIT_COLUMNS} />
    </>
  );
}
