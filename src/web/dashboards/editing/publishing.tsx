// The two ends of a draft. Each lists the changes first, since some may be another editor's.
import { type ReactElement, useEffect } from 'react';
import { api, invalidate, useAction } from '../../api/index.ts';
import { FormDialog, Muted, toast } from '../../ui/index.ts';
import styles from '../page.module.css';
import { applied, type Draft, useDashboard } from './draft.ts';

interface DraftDialogProps {
  id: string;
  onClose(): void;
}

function Changes({ changes }: Pick<Draft, 'changes'>): ReactElement {
  return (
    <ul className={styles.changes} aria-label="Changes">
      {[...changes.entries()].map(([position, { what, by }]) => (
        <li key={position}>
          {what} {by && <Muted>· {by}</Muted>}
        </li>
      ))}
    </ul>
  );
}

export function PublishDialog({ id, onClose }: DraftDialogProps): ReactElement {
  const { fingerprint, changes } = useDashboard(id).draft;
  useEffect(() => void invalidate(api.dashboards.get, { id }), [id]);
  const publish = useAction(() => applied(id, api.dashboards.publish({ id, fingerprint })), {
    inlineError: true,
    onSuccess() {
      onClose();
      toast('Published');
    },
  });
  return (
    <FormDialog
      title="Publish the draft"
      description="Viewers will see these changes. For those who may view it with data, its queries run as you, read-only."
      submitLabel="Publish"
      pending={publish.isPending}
      error={publish.error}
      onSubmit={publish.mutate}
      onClose={onClose}
    >
      <Changes changes={changes} />
    </FormDialog>
  );
}

export function DiscardDialog({ id, onClose }: DraftDialogProps): ReactElement {
  const { revision, changes } = useDashboard(id).draft;
  const discard = useAction(() => applied(id, api.dashboards.discard({ id, revision })), {
    inlineError: true,
    onSuccess: onClose,
  });
  return (
    <FormDialog
      danger
      title="Discard the draft?"
      description="It goes back to what is published, for every editor. This cannot be undone. Notebooks stay as they are."
      submitLabel="Discard"
      pending={discard.isPending}
      error={discard.error}
      onSubmit={discard.mutate}
      onClose={onClose}
    >
      <Changes changes={changes} />
    </FormDialog>
  );
}
