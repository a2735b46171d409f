import { useNavigate } from '@tanstack/react-router';
import { FileJson, FileText, Target } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { tasksInFile } from '../../../common/missions/graph-file.ts';
import { api, useAction, useApi } from '../../api/index.ts';
import { HeadlessAgentChoice } from '../../runs/index.ts';
import { hrefOf } from '../../shell/index.ts';
import { Field, FormDialog, Input, openDialog, SegmentedControl, Textarea } from '../../ui/index.ts';
import { ALL, NamedChoice, WorkspaceChoice } from './choices.tsx';
import { closeUnlessKept } from './discarding.ts';
import styles from './editing.module.css';
import { VerifyField } from './settings-dialog.tsx';

const STARTS = [
  { value: 'document', label: 'Document', icon: FileText },
  { value: 'objective', label: 'Objective', icon: Target },
  { value: 'file', label: 'Graph file', icon: FileJson },
] as const;

export function newMission(workspaceId = ''): void {
  openDialog((close) => <NewMissionDialog workspaceId={workspaceId} onClose={close} />);
}

function NewMissionDialog({ workspaceId, onClose }: { workspaceId: string; onClose(): void }): ReactElement {
  const navigate = useNavigate();
  const [start, setStart] = useState('document');
  const [file, setFile] = useState<File>();
  const [form, setForm] = useState({ workspaceId, agentId: '', documentId: '', objective: '', verify: '' });
  const change = (fields: Partial<typeof form>): void => setForm({ ...form, ...fields });
  const create = useAction(
    async () =>
      api.missions.create({
        workspaceId: form.workspaceId || undefined,
        agentId: form.agentId || undefined,
        verify: form.verify,
        documentId: start === 'document' ? form.documentId : undefined,
        objective: start === 'objective' ? form.objective : undefined,
        tasks: start === 'file' && file ? tasksInFile(file.name, await file.arrayBuffer()) : undefined,
      }),
    {
      inlineError: true,
      invalidates: [api.missions.list],
      onSuccess: (made) => navigate({ to: hrefOf(made) }),
    },
  );
  return (
    <FormDialog
      title="New mission"
      description="No task starts until someone approves it."
      submitLabel={start === 'objective' ? 'Break it down' : 'Draft mission'}
      onSubmit={() => create.isPending || create.mutate()}
      onClose={() => closeUnlessKept(form.objective.trim() !== '', onClose)}
      pending={create.isPending}
      error={create.error}
    >
      <SegmentedControl label="Start from" options={STARTS} value={start} onChange={setStart} />
      {start === 'document' && (
        <DocumentChoice value={form.documentId} onChange={(documentId) => change({ documentId })} />
      )}
      {start === 'objective' && (
        <Field
          label="Objective"
          hint="An integrator run of yours reads the repository, asks its questions and proposes tasks."
        >
          <Textarea
            required
            rows={5}
            value={form.objective}
            onChange={(event) => change({ objective: event.target.value })}
          />
        </Field>
      )}
      {start === 'file' && (
        <Field label="Graph file" hint="JSON with a list of tasks, each with an id, a title and a goal.">
          <Input
            required
            type="file"
            accept=".json"
            className={styles.file}
            onChange={(event) => setFile(event.target.files?.[0])}
          />
        </Field>
      )}
      <div className={styles.pair}>
        <WorkspaceChoice
          needs={start === 'document' ? 'view' : 'launch'}
          blank={start === 'document' ? "The document's own" : undefined}
          value={form.workspaceId}
          onChange={(id) => change({ workspaceId: id })}
        />
        <HeadlessAgentChoice
          workspaceId={form.workspaceId}
          blank={start === 'objective' ? undefined : 'Choose later'}
          value={form.agentId}
          onChange={(agentId) => change({ agentId })}
        />
      </div>
      <VerifyField value={form.verify} onChange={(verify) => change({ verify })} />
    </FormDialog>
  );
}

function DocumentChoice(props: { value: string; onChange(id: string): void }): ReactElement {
  const documents = useApi(api.resources.list, { types: ['document'], view: 'recent', ...ALL }).data?.items;
  const items = documents?.filter(({ actions }) => actions.includes('edit'));
  const hint =
    items?.length === 0
      ? 'You may edit none yet. Write one in the Library.'
      : 'Its tasks link to its passages and decisions.';
  return <NamedChoice label="Document" items={items} hint={hint} {...props} />;
}
