import { type ReactElement, useState } from 'react';
import type { Mirror } from '../../common/operations/mirrors.ts';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { askToConfirm, Button, Choice, FormDialog, Loaded, Muted, openDialog, Section } from '../ui/index.ts';
import { UrlField } from './add-dialog.tsx';
import styles from './workspace.module.css';

const INTERVALS = [1, 5, 15, 60, 1440];
const INTERVAL_NAMES: Record<number, string> = { 1: 'Every minute', 60: 'Every hour', 1440: 'Every day' };

interface Props {
  workspace: Workspace;
  mirror: Mirror;
}

export function MirrorSection({ workspace }: { workspace: Workspace }): ReactElement {
  const mirror = useApi(api.mirrors.get, { id: workspace.id }, { watch: workspace.id });
  return (
    <Section
      title="Mirror"
      description={`A mirror fetches from a remote on a timer and before each launch. Only the remote then moves ${workspace.baseBranch}: merges and pushes to it become proposal branches.`}
    >
      <Loaded query={mirror}>{(loaded) => <MirrorSettings workspace={workspace} mirror={loaded} />}</Loaded>
    </Section>
  );
}

function MirrorSettings({ workspace, mirror }: Props): ReactElement {
  const { id } = workspace;
  const set = useAction(api.mirrors.set);
  const stop = useAction(api.mirrors.stop);
  const mayManage = workspace.actions.includes('manage');
  const askForAddress = (): void =>
    openDialog((close) => <AddressDialog workspace={workspace} mirror={mirror} onClose={close} />);
  const confirmThenStop = async (): Promise<void> => {
    const description = `The remote's credentials are deleted, and merges and pushes move ${mirror.branch} again. Every branch stays.`;
    if (await askToConfirm({ title: 'Stop mirroring?', description, confirmLabel: 'Stop mirroring' }))
      stop.mutate({ id });
  };
  if (mirror.intervalMinutes === null) {
    return (
      <div>
        {mayManage ? (
          <Button onClick={askForAddress}>Mirror a remote…</Button>
        ) : (
          <Muted>It follows no remote.</Muted>
        )}
      </div>
    );
  }
  return (
    <div className={styles.mirror}>
      <Choice
        label="Fetch"
        className={styles.interval}
        options={[...new Set([...INTERVALS, mirror.intervalMinutes])].map((minutes) => [
          minutes,
          INTERVAL_NAMES[minutes] ?? `Every ${minutes} minutes`,
        ])}
        disabled={!mayManage}
        value={mirror.intervalMinutes}
        onChange={(value) => set.mutate({ id, intervalMinutes: value })}
      />
      {mayManage && (
        <div className={styles.actions}>
          <Button onClick={askForAddress}>Change address or token…</Button>
          <Button variant="ghost" onClick={confirmThenStop}>
            Stop mirroring…
          </Button>
        </div>
      )}
    </div>
  );
}

function AddressDialog({ workspace, mirror, onClose }: Props & { onClose(): void }): ReactElement {
  const [url, setUrl] = useState(mirror.url ?? workspace.remoteUrl ?? '');
  const set = useAction(api.mirrors.set, { inlineError: true, onSuccess: onClose });
  return (
    <FormDialog
      title="Mirror a remote"
      description={
        mirror.url
          ? 'This replaces the address and any token that it had.'
          : 'Aether fetches from it, and never pushes to it.'
      }
      submitLabel="Save and fetch"
      onClose={onClose}
      onSubmit={() => set.mutate({ id: workspace.id, url })}
      disabled={!url.trim()}
      pending={set.isPending}
      error={set.error}
    >
      <UrlField value={url} onChange={setUrl} kept />
    </FormDialog>
  );
}
