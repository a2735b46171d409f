import { type ReactElement, useState } from 'react';
import type { Conflict, FileStatus, Side } from '../../../common/operations/document-files.ts';
import { api, useAction } from '../../api/index.ts';
import { Choice, Field, FormDialog, Textarea, toast } from '../../ui/index.ts';
import { type Place, PlaceFields, usePlace } from './place-fields.tsx';
import styles from './workspace.module.css';

interface DialogProps {
  id: string;
  onClose(): void;
}

export function TieDialog({ id, initial, onClose }: DialogProps & { initial?: Place }): ReactElement {
  const [place, setPlace] = usePlace(initial);
  const tying = useAction(api.documents.tie, { inlineError: true, onSuccess: onClose });
  const { workspaceId, branch, path } = place;
  return (
    <FormDialog
      title="Tie to a workspace"
      submitLabel="Tie"
      disabled={!workspaceId}
      onSubmit={() =>
        tying.mutate({ id, workspaceId, branch: branch || undefined, path: path.trim() || undefined })
      }
      pending={tying.isPending}
      error={tying.error}
      onClose={onClose}
    >
      <PlaceFields
        place={place}
        onChange={setPlace}
        hint="A file to commit to, new or existing. Leave it empty for none."
      />
    </FormDialog>
  );
}

export function CommitDialog(
  props: DialogProps & { file: FileStatus; whenSaved(): Promise<void> },
): ReactElement {
  const { id, file, whenSaved, onClose } = props;
  const [message, setMessage] = useState(`${file.upstream === 'new' ? 'Add' : 'Update'} ${file.path}`);
  const committing = useAction(() => whenSaved().then(() => api.documents.commit({ id, message })), {
    invalidates: [api.documents.status],
    inlineError: true,
    onSuccess({ branch, commit, proposed }) {
      toast(`${proposed ? 'Proposed' : 'Committed'} ${commit.slice(0, 7)} on ${branch}`);
      onClose();
    },
  });
  return (
    <FormDialog
      title={`Commit to ${file.branch}`}
      description={`Only ${file.path} changes, in your name.`}
      submitLabel="Commit"
      disabled={!message.trim()}
      onSubmit={committing.mutate}
      pending={committing.isPending}
      error={committing.error}
      onClose={onClose}
    >
      <Field label="Message">
        <Textarea data-autofocus value={message} onChange={(event) => setMessage(event.target.value)} />
      </Field>
    </FormDialog>
  );
}

export function ConflictsDialog({
  id,
  conflicts,
  onClose,
}: DialogProps & { conflicts: Conflict[] }): ReactElement {
  const [keep, setKeep] = useState<Side>('both');
  const pulling = useAction(api.documents.pull, { inlineError: true, onSuccess: onClose });
  return (
    <FormDialog
      size="lg"
      title="The document and the file changed the same lines"
      description="Everything else merges by itself. What changes is marked in the document."
      submitLabel="Pull"
      onSubmit={() => pulling.mutate({ id, keep })}
      pending={pulling.isPending}
      error={pulling.error}
      onClose={onClose}
    >
      {[...conflicts.entries()].map(([place, { document, file }]) => (
        <div key={place} className={styles.pair}>
          <Version title="In the document" text={document} />
          <Version title="In the file" text={file} />
        </div>
      ))}
      <Choice
        label="Where they clash, keep"
        options={[
          ['both', 'Both, to sort out in the document'],
          ['document', "The document's lines"],
          ['file', "The file's lines"],
        ]}
        value={keep}
        onChange={setKeep}
      />
    </FormDialog>
  );
}

function Version({ title, text }: { title: string; text: string }): ReactElement {
  return (
    <figure className={styles.version}>
      <figcaption>{title}</figcaption>
      <div className={styles.lines}>
        <div>{text.trim() || '(deleted)'}</div>
      </div>
    </figure>
  );
}
