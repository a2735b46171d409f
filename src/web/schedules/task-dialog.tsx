import { type ReactElement, useState } from 'react';
import type { SavedTask } from '../../common/operations/saved-tasks.ts';
import { parseSeconds } from '../../common/runs/amounts.ts';
import { api, useAction, useApi } from '../api/index.ts';
import { HeadlessAgentChoice } from '../runs/index.ts';
import { TimeLimitField } from '../runs/time-limit-field.tsx';
import { Choice, Field, FormDialog, Input, type Option, openDialog, Textarea } from '../ui/index.ts';
import styles from './schedules.module.css';

const tasks = api['saved-tasks'];
const ALL = { limit: 500 };

export function editTask(workspaceId: string, task?: SavedTask): void {
  openDialog((close) => <TaskDialog workspaceId={workspaceId} task={task} onClose={close} />);
}

interface TaskDialogProps {
  workspaceId: string;
  task: SavedTask | undefined;
  onClose(): void;
}

function TaskDialog({ workspaceId, task, onClose }: TaskDialogProps): ReactElement {
  const [draft, setDraft] = useState<Partial<Pick<SavedTask, 'name' | 'text' | 'agentId' | 'base'>>>({});
  const [timeLimit, setTimeLimit] = useState(task?.timeLimitSeconds ? `${task.timeLimitSeconds}s` : '');
  const change = (fields: typeof draft): void => setDraft({ ...draft, ...fields });
  const branches = useApi(api.workspaces.branches, { id: workspaceId, ...ALL }).data?.items ?? [];
  const { name = '', text = '', agentId = '', base = null } = { ...task, ...draft };
  const bases = [...new Set([...branches.map((branch) => branch.name), ...(base ? [base] : [])])];

  function submit(): Promise<SavedTask> {
    const timeLimitSeconds = parseSeconds(timeLimit) ?? null;
    return task
      ? tasks.update({ id: task.id, ...draft, timeLimitSeconds })
      : tasks.create({ workspaceId, name, text, agentId, base, timeLimitSeconds });
  }
  const save = useAction(submit, {
    inlineError: true,
    invalidates: [tasks.list, tasks.get],
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={task ? 'Edit saved task' : 'New saved task'}
      submitLabel="Save"
      onSubmit={() => save.mutate()}
      onClose={onClose}
      pending={save.isPending}
      error={save.error}
    >
      <Field label="Name">
        <Input required value={name} onChange={(event) => change({ name: event.target.value })} />
      </Field>
      <Field label="Task">
        <Textarea
          required
          rows={6}
          placeholder="What should the agent do each time? The first line names the run."
          value={text}
          onChange={(event) => change({ text: event.target.value })}
        />
      </Field>
      <div className={styles.fields}>
        <HeadlessAgentChoice
          workspaceId={workspaceId}
          value={agentId}
          onChange={(next) => change({ agentId: next })}
        />
        <Choice
          label="Start from"
          options={[['', 'The base branch'], ...bases.map((branch): Option => [branch, branch])]}
          value={base ?? ''}
          onChange={(next) => change({ base: next || null })}
        />
        <TimeLimitField text={timeLimit} placeholder="The usual" onChange={setTimeLimit} />
      </div>
    </FormDialog>
  );
}
