import type { Editor } from '@tiptap/core';
import type { Node } from '@tiptap/pm/model';
import { type ReactElement, useState } from 'react';
import { Field, FormDialog, Input, openDialog } from '../../ui/index.ts';
import { redefine } from '../editor/links.ts';

interface Values {
  address: string;
  description?: string;
}

interface AddressDialogProps {
  title: string;
  hint: string;
  initial: Values;
  save(values: Values): void;
  onClose(): void;
}

function AddressDialog({ title, hint, initial, save, onClose }: AddressDialogProps): ReactElement {
  const [address, setAddress] = useState(initial.address);
  const [description, setDescription] = useState(initial.description);
  const submit = (): void => {
    onClose();
    save({ address: address.trim(), description });
  };
  return (
    <FormDialog
      size="sm"
      title={title}
      submitLabel="Save"
      disabled={!address.trim()}
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label="Address" hint={hint}>
        <Input value={address} placeholder="https://" onChange={(event) => setAddress(event.target.value)} />
      </Field>
      {description !== undefined && (
        <Field label="Description">
          <Input value={description} onChange={(event) => setDescription(event.target.value)} />
        </Field>
      )}
    </FormDialog>
  );
}

/** Adds an image at the caret, or changes the selected one. */
export function askForImage(editor: Editor, image?: Node): void {
  const save = ({ address: src, description: alt }: Values): void => {
    const label = src === image?.attrs.src ? image.attrs.label : null;
    const node = editor.schema.node('image', { ...image?.attrs, src, alt, label });
    editor.view.dispatch(editor.state.tr.replaceSelectionWith(node, false));
    editor.commands.focus();
  };
  const initial = { address: image?.attrs.src ?? '', description: image?.attrs.alt ?? '' };
  const hint = 'Aether loads nothing from other sites, so an image on one is shown as a link.';
  openDialog((close) => (
    <AddressDialog title="Image" hint={hint} initial={initial} save={save} onClose={close} />
  ));
}

export function askForTabName(name: string, save: (name: string) => void): void {
  openDialog((close) => <TabNameDialog initial={name} save={save} onClose={close} />);
}

function TabNameDialog(props: { initial: string; save(name: string): void; onClose(): void }): ReactElement {
  const [name, setName] = useState(props.initial);
  const submit = (): void => {
    props.onClose();
    props.save(name.trim());
  };
  return (
    <FormDialog size="sm" title="Rename tab" submitLabel="Rename" onSubmit={submit} onClose={props.onClose}>
      <Field label="Name">
        <Input
          value={name}
          maxLength={100}
          onFocus={(event) => event.target.select()}
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}

export function askForDefinition(editor: Editor, { attrs }: Node): void {
  const save = ({ address }: Values): void => redefine(editor.view, attrs.label, address);
  const props = { title: `Link “${attrs.label}”`, hint: 'Every link with this label follows.', save };
  openDialog((close) => <AddressDialog {...props} initial={{ address: attrs.href }} onClose={close} />);
}
