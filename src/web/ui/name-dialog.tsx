import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { FormDialog } from './dialog.tsx';
import { Field, Input } from './field.tsx';

interface NameDialogProps {
  title: string;
  submitLabel: string;
  initial?: string;
  /** If it rejects, the dialog stays open and says why. */
  save(name: string): Promise<unknown>;
  onClose(): void;
}

export function NameDialog({ initial = '', save, ...rest }: NameDialogProps): ReactElement {
  const [name, setName] = useState(initial);
  const saving = useMutation({ mutationFn: () => save(name.trim()), onSuccess: rest.onClose });
  return (
    <FormDialog
      size="sm"
      {...rest}
      onSubmit={saving.mutate}
      pending={saving.isPending}
      error={saving.error}
      disabled={!name.trim()}
    >
      <Field label="Name">
        <Input value={name} maxLength={200} onChange={(event) => setName(event.target.value)} />
      </Field>
    </FormDialog>
  );
}
