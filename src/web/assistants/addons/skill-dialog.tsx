import { type ReactElement, useState } from 'react';
import { api } from '../../api/index.ts';
import { Field, Textarea } from '../../ui/index.ts';
import { AddonDialog, type AddonDialogProps, DescriptionField } from './addon-dialog.tsx';

export function SkillDialog(props: AddonDialogProps<'skill'>): ReactElement {
  const [description, setDescription] = useState(props.saved?.description ?? '');
  const [instructions, setInstructions] = useState(props.saved?.instructions ?? '');
  return (
    <AddonDialog
      {...props}
      what="skill"
      isFilled={Boolean(description && instructions)}
      save={(common) => api.addons.saveSkill({ ...common, description, instructions })}
    >
      <DescriptionField value={description} onChange={setDescription} />
      <Field label="Instructions">
        <Textarea rows={12} value={instructions} onChange={(event) => setInstructions(event.target.value)} />
      </Field>
    </AddonDialog>
  );
}
