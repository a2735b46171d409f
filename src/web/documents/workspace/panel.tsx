import { Link } from '@tanstack/react-router';
import { ArrowDownToLine, GitBranch, GitCommitHorizontal, Lock } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect } from 'react';
import { describeFile } from '../../../common/documents/file-status.ts';
import { hasCode } from '../../../common/errors.ts';
import type { Conflict, DocumentStatus, FileStatus } from '../../../common/operations/document-files.ts';
import { api, invalidate, useAction, useApi, useWatch } from '../../api/index.ts';
import { hrefOf, SidePanel } from '../../shell/index.ts';
import { Button, Callout, EmptyState, Loaded, Muted, openDialog } from '../../ui/index.ts';
import type { OpenDocument } from '../additions.ts';
import { CommitDialog, ConflictsDialog, TieDialog } from './dialogs.tsx';
import styles from './workspace.module.css';

/** The status is asked for again once the typing has paused this long. */
const PAUSE_MS = 800;

const refresh = (): unknown => invalidate(api.documents.status);

export function WorkspacePanel(opened: OpenDocument): ReactElement {
  const { resource, room } = opened;
  const status = useApi(
    api.documents.status,
    { id: resource.id, diff: true },
    { watch: resource.id, staleTime: 0 },
  );
  useWatch(status.data?.workspace?.id, refresh);
  useEffect(() => {
    let timer: number | undefined;
    const wait = (): void => {
      clearTimeout(timer);
      timer = window.setTimeout(refresh, PAUSE_MS);
    };
    room.doc.on('afterAllTransactions', wait);
    return () => {
      room.doc.off('afterAllTransactions', wait);
      clearTimeout(timer);
    };
  }, [room]);
  return (
    <SidePanel title="Workspace">
      <Loaded query={status}>{(data) => <Tie {...opened} status={data} />}</Loaded>
    </SidePanel>
  );
}

function Tie({ status, ...opened }: OpenDocument & { status: DocumentStatus }): ReactElement {
  const { tied, workspace, file } = status;
  const { id } = opened.resource;
  const { canEdit } = opened.room;
  const untying = useAction(api.documents.untie);
  const initial = workspace
    ? { workspaceId: workspace.id, branch: file?.branch ?? '', path: file?.path ?? '' }
    : undefined;
  const choose = (): void => openDialog((close) => <TieDialog id={id} initial={initial} onClose={close} />);
  if (!workspace) {
    return tied ? (
      <EmptyState
        icon={Lock}
        title="Tied to a workspace that you may not view"
        description="Ask its owner to share it with you."
      >
        {canEdit && <Button onClick={choose}>Tie to another</Button>}
      </EmptyState>
    ) : (
      <EmptyState
        icon={GitBranch}
        title="Not tied to a workspace"
        description="Tie a document to the code that it is about, and commit it there as a file."
      >
        {canEdit && (
          <Button variant="primary" onClick={choose}>
            Tie to a workspace
          </Button>
        )}
      </EmptyState>
    );
  }
  return (
    <div className={styles.tie}>
      <dl>
        <dt>Workspace</dt>
        <dd>
          <Link to={hrefOf({ id: workspace.id, type: 'workspace' })}>{workspace.name}</Link>
        </dd>
        <dt>File</dt>
        <dd>
          {file ? (
            <>
              <code>{file.path}</code> <Muted>on</Muted> <code>{file.branch}</code>
            </>
          ) : (
            <Muted>None</Muted>
          )}
        </dd>
      </dl>
      {file && <Callout tone={toneOf(file)}>{describeFile(file)}</Callout>}
      <div className={styles.actions}>
        {file && <NextStep {...opened} file={file} mayPush={workspace.mayPush} />}
        {canEdit && <Button onClick={choose}>{file ? 'Change file' : 'Choose a file'}</Button>}
        {canEdit && (
          <Button variant="ghost" onClick={() => untying.mutate({ id })}>
            Untie
          </Button>
        )}
      </div>
      {file?.edited && <Diff diff={file.diff} />}
    </div>
  );
}

function toneOf({ upstream, edited }: FileStatus): 'success' | 'neutral' | 'warning' {
  if (upstream === 'same') return edited ? 'neutral' : 'success';
  return upstream === 'new' ? 'neutral' : 'warning';
}

function NextStep({
  resource: { id },
  room,
  file,
  mayPush,
}: OpenDocument & { file: FileStatus; mayPush: boolean }): ReactNode {
  const pulling = useAction(
    async () => {
      await room.whenSaved();
      await api.documents.pull({ id }).catch((error: unknown) => {
        const conflicts = hasCode(error, 'conflict') && (error.details?.conflicts as Conflict[] | undefined);
        if (!conflicts) throw error;
        openDialog((close) => <ConflictsDialog id={id} conflicts={conflicts} onClose={close} />);
      });
    },
    { invalidates: [api.documents.status] },
  );
  if (file.upstream === 'changed' || file.upstream === 'removed') {
    return (
      room.canEdit && (
        <Button
          variant="primary"
          icon={ArrowDownToLine}
          loading={pulling.isPending}
          onClick={() => pulling.mutate()}
        >
          Pull
        </Button>
      )
    );
  }
  const commit = (): void =>
    openDialog((close) => <CommitDialog id={id} file={file} whenSaved={room.whenSaved} onClose={close} />);
  return (
    mayPush &&
    file.edited &&
    file.upstream !== 'no_branch' && (
      <Button variant="primary" icon={GitCommitHorizontal} onClick={commit}>
        Commit…
      </Button>
    )
  );
}

function Diff({ diff }: { diff: string | undefined }): ReactElement {
  if (!diff) return <Muted>There are too many edits to show here.</Muted>;
  // After the two lines that name the file, and the first that says where.
  const lines = diff
    .trimEnd()
    .split('\n')
    .slice(3)
    .filter((line) => !line.startsWith('\\'));
  return (
    <section aria-label="Edits that are not committed" className={styles.lines}>
      {[...lines.entries()].map(([number, line]) => (
        <div key={number} data-sign={line[0]}>
          {line.startsWith('@') ? '⋯' : line.slice(1).trimEnd()}
        </div>
      ))}
    </section>
  );
}
