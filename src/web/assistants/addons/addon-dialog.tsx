// What the dialogs of all kinds of add-on share.
import { type ReactElement, type ReactNode, useState } from 'react';
import { MAX_ADDON_NAME_LENGTH } from '../../../common/assistants/limits.ts';
import type { AddonKind, AddonOf } from '../../../common/operations/addons.ts';
import { api, useAction } from '../../api/index.ts';
import { cx, Dialog, Field, FormDialog, Input } from '../../ui/index.ts';
import styles from '../assistants.module.css';
import { SecondsInput } from '../seconds-input.tsx';

export interface AddonDialogProps<Kind extends AddonKind> {
  /** The assistant's. */
  id: string;
  mayEdit: boolean;
  saved: AddonOf<Kind> | undefined;
  onClose(): void;
}

interface FrameProps extends Omit<AddonDialogProps<AddonKind>, 'saved'> {
  saved: { name: string } | undefined;
  what: string;
  isFilled: boolean;
  save(common: { id: string; name: string; replaces: string | undefined }): Promise<unknown>;
  footer?: ReactNode;
  children: ReactNode;
}

export function AddonDialog({
  id,
  mayEdit,
  saved,
  onClose,
  what,
  isFilled,
  save,
  footer,
  children,
}: FrameProps): ReactElement {
  const [name, setName] = useState(saved?.name ?? '');
  const saving = useAction(() => save({ id, name: name.replace(/^_|_$/g, ''), replaces: saved?.name }), {
    inlineError: true,
    invalidates: [api.addons.list],
    onSuccess: onClose,
  });
  if (!mayEdit) {
    return (
      <Dialog size="lg" title={name} onClose={onClose}>
        <fieldset className={cx(styles.group, styles.viewed)} disabled>
          {children}
        </fieldset>
      </Dialog>
    );
  }
  return (
    <FormDialog
      size="lg"
      title={`${saved ? 'Edit' : 'New'} ${what}`}
      submitLabel="Save"
      onSubmit={saving.mutate}
      onClose={onClose}
      disabled={!name || !isFilled}
      pending={saving.isPending}
      error={saving.error}
      footer={footer}
    >
      <Field label="Name">
        <Input
          mono
          value={name}
          maxLength={MAX_ADDON_NAME_LENGTH}
          onChange={(event) => setName(event.target.value.toLowerCase().replace(/[\s_-]+/g, '_'))}
        />
      </Field>
      {children}
    </FormDialog>
  );
}

export function DescriptionField({
  value,
  onChange,
}: {
  value: string;
  onChange(value: string): void;
}): ReactElement {
  return (
    <Field label="When to use it" hint="The model chooses by this.">
      <Input value={value} maxLength={1000} onChange={(event) => onChange(event.target.value)} />
    </Field>
  );
}

export function BudgetField(props: {
  ms: number | undefined;
  onChange(ms: number | undefined): void;
}): ReactElement {
  return (
    <Field label="Seconds for a call">
      <SecondsInput placeholder="The default" {...props} />
    </Field>
  );
}
