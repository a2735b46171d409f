import type { ReactElement } from 'react';
import { AetherError } from '../../../common/errors.ts';
import type { Mission } from '../../../common/operations/missions.ts';
import { isReservedBranch } from '../../../common/repositories/refs.ts';
import { formatSeconds, parseSeconds } from '../../../common/runs/amounts.ts';
import { api, useAction, useApi } from '../../api/index.ts';
import { HeadlessAgentChoice } from '../../runs/index.ts';
import { Checkbox, Field, FormDialog, Input, openDialog, Textarea } from '../../ui/index.ts';
import { ALL, NamedChoice, WorkspaceChoice } from './choices.tsx';
import styles from './editing.module.css';
import { useEdit } from './use-edit.tsx';

interface Form {
  workspaceId: string;
  agentId: string;
  target: string;
  verify: string;
  timeout: string;
  maxParallel: string;
  review: boolean;
}

const LABELS: Record<keyof Form, string> = {
  workspaceId: 'Workspace',
  agentId: 'Agent',
  target: 'Target branch',
  verify: 'Verify command',
  timeout: 'Verify time limit',
  maxParallel: 'Tasks at once',
  review: "Have a person accept each task's work",
};

export function editSettings(mission: Mission): void {
  openDialog((close) => <SettingsDialog mission={mission} onClose={close} />);
}

function formOf({
  workspace,
  agent,
  target,
  verify,
  verifyTimeoutSeconds,
  maxParallel,
  review,
}: Mission): Form {
  return {
    workspaceId: workspace?.id ?? '',
    agentId: agent?.id ?? '',
    target: target ?? '',
    verify,
    timeout: formatSeconds(verifyTimeoutSeconds),
    maxParallel: String(maxParallel),
    review,
  };
}

function describe(theirs: Form, key: keyof Form): [string, string] {
  return [LABELS[key], key.endsWith('Id') ? 'another one' : String(theirs[key])];
}

function SettingsDialog({ mission, onClose }: { mission: Mission; onClose(): void }): ReactElement {
  const { id } = mission;
  const { form, change, onto, warning } = useEdit(formOf(mission), describe);
  const save = useAction(
    async () => {
      const stored = await api.missions.get({ id });
      const merged = onto(formOf(stored));
      if (!merged) return undefined;
      const seconds = merged.timeout === formOf(stored).timeout ? undefined : parseSeconds(merged.timeout);
      if (seconds === null)
        throw new AetherError('invalid_input', 'Give the timeout as a time such as 45m or 2h.');
      return api.missions.update({
        id,
        graphRevision: stored.graphRevision,
        workspaceId: merged.workspaceId || undefined,
        agentId: merged.agentId || undefined,
        target: merged.target || null,
        verify: merged.verify,
        verifyTimeoutSeconds: seconds,
        maxParallel: Number(merged.maxParallel),
        review: merged.review,
      });
    },
    { inlineError: true, invalidates: [api.missions.get], onSuccess: (saved) => saved && onClose() },
  );
  return (
    <FormDialog
      title="Mission settings"
      submitLabel="Save"
      onSubmit={() => save.isPending || save.mutate()}
      onClose={onClose}
      pending={save.isPending}
      error={save.error}
    >
      <div className={styles.pair}>
        <WorkspaceChoice
          needs="view"
          blank={mission.workspace ? undefined : 'Choose later'}
          disabled={mission.workspace !== null && (mission.document === null || mission.approval !== null)}
          value={form.workspaceId}
          onChange={(workspaceId) => change({ workspaceId, target: '' })}
        />
        <TargetChoice form={form} onChange={(target) => change({ target })} />
        <HeadlessAgentChoice
          workspaceId={form.workspaceId}
          blank={mission.agent ? undefined : 'Choose later'}
          value={form.agentId}
          onChange={(agentId) => change({ agentId })}
        />
        <Field label={LABELS.maxParallel}>
          <Input
            required
            type="number"
            min={1}
            max={100}
            value={form.maxParallel}
            onChange={(event) => change({ maxParallel: event.target.value })}
          />
        </Field>
      </div>
      <VerifyField value={form.verify} onChange={(verify) => change({ verify })} />
      <Field label={LABELS.timeout} hint="Such as 45m or 2h">
        <Input required value={form.timeout} onChange={(event) => change({ timeout: event.target.value })} />
      </Field>
      <Checkbox label={LABELS.review} checked={form.review} onChange={(review) => change({ review })} />
      {warning}
    </FormDialog>
  );
}

function TargetChoice({
  form: { workspaceId, target },
  onChange,
}: {
  form: Form;
  onChange(target: string): void;
}): ReactElement {
  const branches = useApi(
    api.workspaces.branches,
    { id: workspaceId, ...ALL },
    { enabled: workspaceId !== '' },
  );
  const names = new Set([...(branches.data?.items.map(({ name }) => name) ?? []), target]);
  const items = [...names]
    .filter((name) => name && !isReservedBranch(name))
    .map((name) => ({ id: name, name }));
  return (
    <NamedChoice
      label={LABELS.target}
      blank="The base branch"
      items={items}
      value={target}
      onChange={onChange}
    />
  );
}

export function VerifyField({
  value,
  onChange,
}: {
  value: string;
  onChange(verify: string): void;
}): ReactElement {
  return (
    <Field
      label={LABELS.verify}
      hint="The combined work must pass it, in a fresh sandbox, before it can be delivered."
    >
      <Textarea
        mono
        rows={2}
        placeholder="npm test"
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </Field>
  );
}
