import { useMutation } from '@tanstack/react-query';
import { type FocusEvent, type ReactElement, useState } from 'react';
import { isPath, nameOf, pathAt } from '../../common/files/paths.ts';
import { Field, FormDialog, Input } from '../ui/index.ts';

interface PathDialogProps {
  title: string;
  description?: string | undefined;
  submitLabel: string;
  initial: string;
  /** If it rejects, the dialog stays open and says why. */
  save(path: string): Promise<unknown>;
  onClose(): void;
}

/** Selects the name without its extension, which is what usually changes. */
function selectName({ target }: FocusEvent<HTMLInputElement>): void {
  const start = target.value.lastIndexOf('/') + 1;
  const dot = target.value.lastIndexOf('.');
  target.setSelectionRange(start, dot > start ? dot : target.value.length);
}

export function PathDialog({ initial, save, ...rest }: PathDialogProps): ReactElement {
  const [typed, setTyped] = useState(initial);
  const path = pathAt(typed.trim(), nameOf(initial)).replace(/^\/|\/$/g, '');
  const saving = useMutation({ mutationFn: () => save(path), onSuccess: rest.onClose });
  return (
    <FormDialog
      size="sm"
      {...rest}
      onSubmit={saving.mutate}
      pending={saving.isPending}
      error={saving.error}
      disabled={typed === initial || !isPath(path)}
    >
      <Field label="Path" hint="Folders that do not exist yet are created.">
        <Input
          data-autofocus
          value={typed}
          spellCheck={false}
          autoCapitalize="none"
          onFocus={selectName}
          onChange={(event) => setTyped(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}
