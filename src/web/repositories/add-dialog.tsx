import { useNavigate } from '@tanstack/react-router';
import { type ReactElement, useState } from 'react';
import { api, useAction } from '../api/index.ts';
import { ImportDialog } from '../github/import-dialog.tsx';
import { hrefOf } from '../shell/index.ts';
import { Checkbox, Field, FormDialog, Input, openDialog, SegmentedControl } from '../ui/index.ts';

const SOURCES = [
  { value: 'remote', label: 'From a URL' },
  { value: 'github', label: 'From GitHub' },
  { value: 'empty', label: 'From my computer' },
] as const;

export function addWorkspace(): void {
  openDialog((close) => <AddDialog onClose={close} />);
}

/** The last part of the path, which is never where a password goes. */
function nameIn(url: string): string {
  const path = URL.parse(url.trim())?.pathname ?? url.trim();
  return /([^/]+?)(\/?\.git)?\/*$/.exec(path)?.[1] ?? '';
}

function AddDialog({ onClose }: { onClose(): void }): ReactElement {
  const navigate = useNavigate();
  const [source, setSource] = useState('remote');
  const [url, setUrl] = useState('');
  const [typedName, setTypedName] = useState<string>();
  const [mirror, setMirror] = useState(false);
  const isRemote = source === 'remote';
  const name = typedName ?? (isRemote ? nameIn(url) : '');
  const create = useAction(api.workspaces.create, {
    inlineError: true,
    onSuccess: (workspace) => navigate({ to: hrefOf(workspace) }),
  });
  const sources = <SegmentedControl label="Source" options={SOURCES} value={source} onChange={setSource} />;
  if (source === 'github') return <ImportDialog onClose={onClose}>{sources}</ImportDialog>;
  return (
    <FormDialog
      title="Add a workspace"
      description="Aether keeps its own copy of the repository. Runs start from it, and publish their branches to it."
      submitLabel="Add workspace"
      onClose={onClose}
      onSubmit={() => create.mutate(isRemote ? { name, url, mirror } : { name })}
      disabled={!name.trim() || (isRemote && !url.trim())}
      pending={create.isPending}
      error={create.error}
    >
      {sources}
      {isRemote && <UrlField value={url} onChange={setUrl} kept={mirror} />}
      {isRemote && (
        <Checkbox label="Mirror it: keep fetching its new commits" checked={mirror} onChange={setMirror} />
      )}
      <Field
        label="Name"
        hint={isRemote ? undefined : 'It starts empty. The next page shows how to push to it.'}
      >
        <Input value={name} onChange={(event) => setTypedName(event.target.value)} />
      </Field>
    </FormDialog>
  );
}

interface UrlFieldProps {
  value: string;
  onChange(url: string): void;
  /** Whether credentials outlast the first copy. */
  kept: boolean;
}

export function UrlField({ value, onChange, kept }: UrlFieldProps): ReactElement {
  return (
    <Field
      label="Repository URL"
      hint={`For a private one, write https://user:token@host/path. The token is ${kept ? 'kept, encrypted' : 'not kept'}.`}
    >
      <Input
        mono
        autoFocus
        inputMode="url"
        spellCheck={false}
        autoCapitalize="off"
        placeholder="https://git.example.com/team/project.git"
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </Field>
  );
}
