import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { withLines } from '../../common/files/text.ts';
import { api } from '../api/index.ts';
import { Field, FormDialog, Input, openDialog } from '../ui/index.ts';
import type { Draft } from './drafts.ts';
import { noteSaved } from './open-file.ts';
import { afterChange, type Place, refresh } from './place.ts';

export interface Saving {
  /** On a branch, this asks for the commit's message first. */
  start(): void;
  isPending: boolean;
  error: Error | null;
  reset(): void;
}

export function textOf({ base, doc }: Draft): string {
  return withLines(base.text, doc.toJSON());
}

export function useSaving(place: Place, path: string): Saving {
  const { mutate, isPending, error, reset } = useMutation({
    mutationFn: (message: string | undefined) => save(place, path, message),
    onError: () => void refresh(place.where),
  });
  function start(): void {
    const draft = place.drafts.get(path);
    const { branch } = place.where;
    if (!draft || isPending || !place.canWrite) return;
    if (!branch) mutate(undefined);
    else {
      const usual = `${draft.base.revision ? 'Update' : 'Add'} ${path}`;
      openDialog((close) => <CommitDialog branch={branch} usual={usual} onCommit={mutate} onClose={close} />);
    }
  }
  return { start, isPending, error, reset };
}

async function save(place: Place, path: string, message: string | undefined): Promise<void> {
  const { where, drafts } = place;
  const draft = drafts.get(path);
  if (!draft) return;
  const text = textOf(draft);
  const input = { ...where, path, message, revision: draft.base.revision ?? undefined };
  const saved = await api.files.upload(input, { body: text });
  const base = { revision: saved.revision, text };
  const isProposed = saved.commit?.proposed;
  if (!isProposed) await noteSaved(where, path, base);
  // What was typed meanwhile is still unsaved.
  const later = drafts.get(path);
  if (later?.doc === draft.doc) drafts.set(path, undefined);
  else if (later && !isProposed) drafts.set(path, { base, doc: later.doc });
  void afterChange(place, saved);
}

interface CommitDialogProps {
  branch: string;
  usual: string;
  onCommit(message: string): void;
  onClose(): void;
}

function CommitDialog({ branch, usual, onCommit, onClose }: CommitDialogProps): ReactElement {
  const [message, setMessage] = useState('');
  function submit(): void {
    onClose();
    onCommit(message.trim() || usual);
  }
  return (
    <FormDialog
      size="sm"
      title={`Commit to ${branch}`}
      submitLabel="Commit"
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label="Message">
        <Input
          data-autofocus
          value={message}
          placeholder={usual}
          maxLength={2000}
          onChange={(event) => setMessage(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}
