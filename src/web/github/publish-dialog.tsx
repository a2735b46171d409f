import { type ReactElement, useState } from 'react';
import type { Publication } from '../../common/operations/github.ts';
import { api, useAction } from '../api/index.ts';
import { Callout, Checkbox, Field, FormDialog, Input, Loaded, Textarea } from '../ui/index.ts';
import { ConnectGitHub, useGitHubStatus } from './connection.tsx';

interface Props {
  id: string;
  repository: string;
  ready: NonNullable<Publication['ready']>;
  onClose(): void;
}

export function PublishDialog({ id, repository, ready, onClose }: Props): ReactElement {
  const status = useGitHubStatus();
  const [title, setTitle] = useState(ready.title);
  const [body, setBody] = useState(ready.body);
  const [draft, setDraft] = useState(false);
  const publish = useAction(api.github.publish, { inlineError: true, onSuccess: onClose });
  const { account, warning } = status.data ?? {};
  const fields = (
    <>
      <Field label="Title">
        <Input maxLength={256} value={title} onChange={(event) => setTitle(event.target.value)} />
      </Field>
      <Field label="Description" hint="Whoever can read the repository on GitHub can read this.">
        <Textarea rows={7} value={body} onChange={(event) => setBody(event.target.value)} />
      </Field>
      <Checkbox label="Open it as a draft" checked={draft} onChange={setDraft} />
      {warning && (
        <Callout tone="warning" title={warning.message}>
          {warning.remedy}
        </Callout>
      )}
    </>
  );
  return (
    <FormDialog
      title="Open a pull request"
      description={`Into ${ready.base} of ${repository}, ${account ? `as ${account.login}` : 'with your account'}. Each commit is signed with your key.`}
      submitLabel="Open pull request"
      onClose={onClose}
      onSubmit={() => publish.mutate({ id, title, body, draft, commit: ready.commit })}
      disabled={!account || !title.trim()}
      pending={publish.isPending}
      error={publish.error}
    >
      <Loaded query={status}>{(now) => (now.account ? fields : <ConnectGitHub status={now} />)}</Loaded>
    </FormDialog>
  );
}
