// What a person does to a mission that is at work.
import { Check, Hand, RefreshCw, RotateCcw, Undo2, Upload } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { Mission, MissionTask } from '../../common/operations/missions.ts';
import { api, invalidate, useAction, useApi } from '../api/index.ts';
import { HeadlessAgentChoice } from '../runs/index.ts';
import {
  askToConfirm,
  Button,
  CopyField,
  Field,
  FormDialog,
  openDialog,
  Textarea,
  toastError,
} from '../ui/index.ts';
import { ALL, NamedChoice } from './editing/choices.tsx';
import { closeUnlessKept } from './editing/discarding.ts';
import { useRights } from './use-mission.ts';

const REFETCHED = { invalidates: [api.missions.get] };

export interface OnTask {
  mission: Mission;
  task: MissionTask;
}

export function TaskActions({ mission, task }: OnTask): ReactNode {
  const accept = useAction(api.tasks.accept, REFETCHED);
  const takeOver = useAction(api.tasks.takeOver, REFETCHED);
  const { state } = task;
  if (!useRights(mission).steer || !state) return null;
  const target = { id: mission.id, taskId: task.id };
  const isDone = state === 'review' || state === 'accepted';
  async function confirmTakeOver(): Promise<void> {
    const description = `${state === 'running' ? 'Its run is stopped. ' : ''}You get a branch to start from, and the mission waits until you hand in your work.`;
    if (
      await askToConfirm({
        title: `Take over “${task.title}”?`,
        description,
        confirmLabel: 'Take over',
        danger: false,
      })
    )
      takeOver.mutate(target);
  }
  return (
    <>
      {state === 'review' && (
        <Button
          size="sm"
          variant="primary"
          icon={Check}
          loading={accept.isPending}
          onClick={() => accept.mutate({ ...target, submissionId: task.submissions.at(-1)?.id })}
        >
          Accept
        </Button>
      )}
      {state === 'manual' && (
        <Button
          size="sm"
          variant="primary"
          icon={Upload}
          onClick={() =>
            openDialog((close) => <SubmitDialog mission={mission} task={task} onClose={close} />)
          }
        >
          Submit…
        </Button>
      )}
      <Button size="sm" icon={isDone ? Undo2 : RotateCcw} onClick={() => retryTask(mission, task)}>
        {retryVerb(task)}…
      </Button>
      {state !== 'manual' && (
        <Button size="sm" icon={Hand} loading={takeOver.isPending} onClick={confirmTakeOver}>
          Take over
        </Button>
      )}
    </>
  );
}

function retryVerb({ state }: MissionTask): string {
  if (state === 'review' || state === 'accepted') return 'Send back';
  return state === 'failed' ? 'Retry' : 'Reassign';
}

/** Without a task, the person chooses which to send back. */
export function retryTask(mission: Mission, task?: MissionTask): void {
  openDialog((close) => <RetryDialog mission={mission} task={task} onClose={close} />);
}

function RetryDialog({
  mission,
  task,
  onClose,
}: {
  mission: Mission;
  task?: MissionTask;
  onClose(): void;
}): ReactElement {
  const [taskId, setTaskId] = useState(task?.id ?? '');
  const verb = task ? retryVerb(task) : 'Send back';
  const extra =
    (mission.state === 'unverified' && " It is also given the verification's output.") ||
    (task?.state === 'running' && ' The present run is stopped.');
  return (
    <NewRunDialog
      title={task ? `${verb} “${task.title}”` : 'Send a task back'}
      description={`The new run is yours, with your home.${extra || ''}`}
      submitLabel={verb}
      workspaceId={mission.workspace?.id}
      start={(told) => api.tasks.retry({ id: mission.id, taskId, ...told })}
      onClose={onClose}
    >
      {!task && (
        <NamedChoice
          label="Task"
          items={mission.tasks.map(({ id, title }) => ({ id, name: title }))}
          value={taskId}
          onChange={setTaskId}
        />
      )}
    </NewRunDialog>
  );
}

export function replaceIntegrator({ id, workspace }: Mission): void {
  openDialog((close) => (
    <NewRunDialog
      title="Replace the integrator"
      description="The new run is yours, with your home. Nothing that the old one does will count."
      submitLabel="Replace"
      workspaceId={workspace?.id}
      start={(told) => api.missions.replaceIntegrator({ id, ...told })}
      onClose={close}
    />
  ));
}

interface NewRunProps {
  title: string;
  description: string;
  submitLabel: string;
  workspaceId: string | undefined;
  start(told: { agentId?: string; note?: string }): Promise<Mission>;
  onClose(): void;
  children?: ReactNode;
}

function NewRunDialog({ workspaceId, start, onClose, children, ...words }: NewRunProps): ReactElement {
  const [note, setNote] = useState('');
  const [agentId, setAgentId] = useState('');
  const starting = useAction(start, { ...REFETCHED, inlineError: true, onSuccess: onClose });
  return (
    <FormDialog
      {...words}
      onSubmit={() =>
        starting.isPending ||
        starting.mutate({ agentId: agentId || undefined, note: note.trim() || undefined })
      }
      onClose={() => closeUnlessKept(note.trim() !== '', onClose)}
      pending={starting.isPending}
      error={starting.error}
    >
      {children}
      <Field label="Note">
        <Textarea
          rows={4}
          placeholder="What should the agent do differently?"
          value={note}
          onChange={(event) => setNote(event.target.value)}
        />
      </Field>
      <HeadlessAgentChoice
        workspaceId={workspaceId}
        blank="The same one"
        value={agentId}
        onChange={setAgentId}
      />
    </FormDialog>
  );
}

export function StartingBranch({ task: { id, branch } }: { task: MissionTask }): ReactNode {
  const own = `task-${id.replaceAll('.', '-')}`;
  return (
    branch && (
      <CopyField
        label="commands"
        value={`git fetch origin ${branch}\ngit switch -c ${own} FETCH_HEAD\ngit push origin ${own}  # once you have committed`}
      />
    )
  );
}

function SubmitDialog({ mission, task, onClose }: OnTask & { onClose(): void }): ReactElement {
  const [branch, setBranch] = useState('');
  const branches = useApi(
    api.workspaces.branches,
    { id: mission.workspace?.id ?? '', ...ALL },
    { watch: mission.workspace?.id },
  );
  const submit = useAction(api.tasks.submit, { ...REFETCHED, inlineError: true, onSuccess: onClose });
  return (
    <FormDialog
      title={`Submit “${task.title}”`}
      description="Push your work to a branch of the workspace, then hand that in."
      submitLabel="Submit"
      onSubmit={() => submit.isPending || submit.mutate({ id: mission.id, taskId: task.id, branch })}
      onClose={onClose}
      pending={submit.isPending}
      error={submit.error}
    >
      <StartingBranch task={task} />
      <NamedChoice
        label="Branch"
        items={branches.data?.items.map(({ name }) => ({ id: name, name }))}
        value={branch}
        onChange={setBranch}
      />
    </FormDialog>
  );
}

export function Rebuild({ mission, isMain }: { mission: Mission; isMain?: boolean }): ReactNode {
  const rebuild = useAction(api.missions.rebuild);
  if (!useRights(mission).steer) return null;
  return (
    <Button
      size="sm"
      variant={isMain ? 'primary' : 'secondary'}
      icon={RefreshCw}
      loading={rebuild.isPending}
      onClick={() => rebuild.mutate({ id: mission.id })}
    >
      Rebuild and verify
    </Button>
  );
}

const HALTS = {
  revise: {
    title: 'Revise this mission?',
    description:
      'Its runs are stopped and its plan is unlocked. Finished tasks that your edits do not affect carry over to the next approval.',
    confirmLabel: 'Revise',
    danger: false,
  },
  cancel: {
    title: 'Cancel this mission?',
    description:
      'Its runs are stopped, its plan is unlocked and nothing is delivered. Their work stays on their branches.',
    confirmLabel: 'Cancel mission',
  },
};

export async function halt(
  { id, state }: Pick<Mission, 'id' | 'state'>,
  how: keyof typeof HALTS,
): Promise<void> {
  if (state !== 'cancelled' && !(await askToConfirm(HALTS[how]))) return;
  await api.missions[how]({ id }).catch(toastError);
  await invalidate(api.missions.get, { id });
}
