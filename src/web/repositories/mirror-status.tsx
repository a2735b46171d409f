// How a mirrored workspace stands with its remote.
import { RefreshCw } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { hasCode } from '../../common/errors.ts';
import type { Mirror } from '../../common/operations/mirrors.ts';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { countOf } from '../../common/words.ts';
import { api, useAction, useApi } from '../api/index.ts';
import {
  Button,
  Callout,
  ErrorCallout,
  FormDialog,
  Muted,
  openDialog,
  RelativeTime,
  Table,
  toast,
} from '../ui/index.ts';
import { COMMIT_COLUMNS } from './history.tsx';
import styles from './workspace.module.css';

type Rewrite = NonNullable<Mirror['rewrite']>;

export function MirrorStatus({ workspace: { id, actions } }: { workspace: Workspace }): ReactNode {
  const { data: mirror } = useApi(api.mirrors.get, { id }, { watch: id });
  // A failure is stored, and shows below.
  const fetch = useAction(api.mirrors.fetch, { inlineError: true });
  if (!mirror?.url) return null;
  const { branch, url, fetchedAt, failure, rewrite } = mirror;
  const review = rewrite && actions.includes('manage') && (
    <Button
      onClick={() =>
        openDialog((close) => <RewriteDialog id={id} branch={branch} rewrite={rewrite} onClose={close} />)
      }
    >
      Review…
    </Button>
  );
  return (
    <section className={styles.mirror} aria-label="Mirror status">
      <p className={styles.status}>
        <span>
          <code>{branch}</code> follows {url}.{' '}
          {fetchedAt ? (
            <>
              Fetched <RelativeTime at={fetchedAt} />
            </>
          ) : (
            'Not fetched yet'
          )}
          .
        </span>
        {actions.some((action) => ['launch', 'push', 'manage'].includes(action)) && (
          <Button
            size="sm"
            icon={RefreshCw}
            loading={fetch.isPending || mirror.fetching}
            onClick={() => fetch.mutate({ id })}
          >
            Fetch now
          </Button>
        )}
      </p>
      {failure ? (
        <Callout tone="danger" title={`The last fetch failed. ${failure.message}`}>
          {failure.remedy}
        </Callout>
      ) : (
        fetch.error && !hasCode(fetch.error, 'connection_failed') && <ErrorCallout error={fetch.error} />
      )}
      {rewrite && (
        <Callout
          tone="warning"
          title={`The remote's ${branch} lacks ${countOf(rewrite.lostCount, 'commit')} that this workspace has`}
          action={review}
        >
          Runs start from the history here until someone who manages the workspace accepts the remote's.
        </Callout>
      )}
    </section>
  );
}

interface RewriteProps {
  id: string;
  branch: string;
  rewrite: Rewrite;
  onClose(): void;
}

function RewriteDialog({ id, branch, rewrite, onClose }: RewriteProps): ReactElement {
  const { commit, lost, lostCount, gainedCount } = rewrite;
  const accept = useAction(api.mirrors.accept, {
    inlineError: true,
    onSuccess({ keptOn }) {
      toast(`The old history is on ${keptOn}`);
      onClose();
    },
  });
  return (
    <FormDialog
      size="lg"
      title={`Take the remote's ${branch}?`}
      description={`${branch} gains ${countOf(gainedCount, 'commit')} and loses ${countOf(lostCount, 'commit')}. What it loses is kept on a branch of its own.`}
      submitLabel="Take the remote's history"
      onClose={onClose}
      onSubmit={() => accept.mutate({ id, commit })}
      pending={accept.isPending}
      error={accept.error}
    >
      <Table label="Commits that would be lost" rows={lost} columns={COMMIT_COLUMNS} />
      {lostCount > lost.length && (
        <Muted>and {countOf(lostCount - lost.length, 'commit')} before those</Muted>
      )}
    </FormDialog>
  );
}
