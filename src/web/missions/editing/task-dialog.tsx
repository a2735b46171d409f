import { type ReactElement, useEffect, useState } from 'react';
import { summaryOf } from '../../../common/decisions/answers.ts';
import { cardIdOf } from '../../../common/documents/cards.ts';
import type { Task } from '../../../common/missions/tasks.ts';
import { api, useAction, useApi, usePagedApi } from '../../api/index.ts';
import { ErrorCallout, Field, FormDialog, Input, openDialog, reveal, Textarea } from '../../ui/index.ts';
import { useMission } from '../use-mission.ts';
import { ALL } from './choices.tsx';
import { cycleOf } from './cycles.ts';
import { closeUnlessKept } from './discarding.ts';
import styles from './editing.module.css';
import { type Option, PickedList } from './picked-list.tsx';
import { changeTasks, idFor, plainTask } from './saving.ts';
import { useEdit } from './use-edit.tsx';

const BLANK: Task = {
  id: '',
  title: '',
  goal: '',
  context: '',
  acceptance: [],
  paths: [],
  dependsOn: [],
  blocks: [],
  decisions: [],
};

const LABELS: Record<keyof Task, string> = {
  id: 'Id',
  title: 'Title',
  goal: 'Goal',
  context: 'Context',
  acceptance: 'Acceptance criteria',
  paths: 'Expected paths',
  dependsOn: 'Depends on',
  blocks: 'Passages',
  decisions: 'Decisions',
};

/** Without an id, the mission is drafted for its document when its first task is saved. */
interface Draft {
  id?: string;
  document: { id: string } | null;
}

/** A task without an id is a new one. */
export function editTask(draft: Draft, task: Partial<Task> = {}): void {
  openDialog((close) => (
    <TaskDialog draft={draft} initial={plainTask({ ...BLANK, ...task })} onClose={close} />
  ));
}

function tidied(task: Task): Task {
  const filled = (lines: string[]): string[] => lines.map((line) => line.trim()).filter(Boolean);
  return { ...task, acceptance: filled(task.acceptance), paths: filled(task.paths) };
}

/** The document's blocks and standing decisions. */
function useLinkOptions(
  documentId: string | undefined,
): Record<'blocks' | 'decisions', Option[] | undefined> {
  const [input, options] = [{ id: documentId ?? '' }, { enabled: documentId !== undefined }];
  const { data, hasNextPage, isFetching, isError, fetchNextPage } = usePagedApi(
    api.blocks.list,
    { ...input, ...ALL },
    options,
  );
  useEffect(() => {
    if (hasNextPage && !isFetching && !isError) void fetchNextPage();
  }, [hasNextPage, isFetching, isError, fetchNextPage]);
  const decisions = useApi(api.decisions.list, input, options).data?.items;
  const questions = useApi(api.questions.list, input, options).data?.items ?? [];
  const evidence = useApi(api.evidence.list, input, options).data?.items ?? [];
  const cards = new Map([
    ...questions.map(({ id, prompt }) => [id, `Question: ${prompt}`] as const),
    ...evidence.map(({ id, title }) => [id, `Evidence: ${title}`] as const),
  ]);
  return {
    blocks: data
      ?.filter(({ markdown }) => markdown.trim())
      .map(({ id, markdown }) => ({ id, text: cards.get(cardIdOf(markdown) ?? '') ?? markdown })),
    decisions: decisions
      ?.filter(({ reopenedAt }) => reopenedAt === null)
      .map(({ id, subject, answer }) => ({ id, text: `${subject} ${summaryOf(answer)}` })),
  };
}

function TaskDialog({
  draft,
  initial,
  onClose,
}: {
  draft: Draft;
  initial: Task;
  onClose(): void;
}): ReactElement {
  const tasks = useMission(draft.id).data?.tasks ?? [];
  const links = useLinkOptions(draft.document?.id);
  const wordsFor = (value: string): string =>
    [...(links.blocks ?? []), ...(links.decisions ?? [])].find(({ id }) => id === value)?.text ?? value;
  const { form, change, hasChanges, onto, warning } = useEdit(initial, (theirs, key) => [
    LABELS[key],
    [theirs[key]].flat().map(wordsFor).join('\n'),
  ]);

  /** A task that someone has deleted meanwhile comes back, rather than its edits being lost. */
  function applyTo(stored: Task[]): Task[] | undefined {
    const theirs = stored.find(({ id }) => id === form.id);
    if (!theirs) return [...stored, tidied({ ...form, id: form.id || idFor(form.title, stored) })];
    const merged = onto(theirs);
    return merged && stored.map((task) => (task === theirs ? tidied(merged) : task));
  }
  const save = useAction(
    async () =>
      draft.id
        ? changeTasks(draft.id, applyTo)
        : api.missions.create({ documentId: draft.document?.id, tasks: applyTo([]) }),
    { inlineError: true, invalidates: [api.missions.list], onSuccess: (saved) => saved && onClose() },
  );
  return (
    <FormDialog
      title={initial.id ? 'Edit task' : 'New task'}
      size="lg"
      submitLabel={initial.id ? 'Save' : 'Add task'}
      onSubmit={() => save.isPending || save.mutate()}
      onClose={() => closeUnlessKept(hasChanges, onClose)}
      pending={save.isPending}
    >
      <TextFields form={form} change={change} />
      {tasks.some(({ id }) => id !== form.id) && <Dependencies form={form} change={change} tasks={tasks} />}
      {draft.document && (
        <div className={styles.pair}>
          <PickedList
            label={LABELS.blocks}
            prompt="Link a passage"
            options={links.blocks}
            picked={form.blocks}
            onChange={(blocks) => change({ blocks })}
          />
          <PickedList
            label={LABELS.decisions}
            prompt="Link a decision"
            options={links.decisions}
            picked={form.decisions}
            onChange={(decisions) => change({ decisions })}
          />
        </div>
      )}
      {warning}
      {save.error && (
        <div ref={reveal}>
          <ErrorCallout error={save.error} />
        </div>
      )}
    </FormDialog>
  );
}

interface FieldsProps {
  form: Task;
  change(fields: Partial<Task>): void;
}

function TextFields({ form, change }: FieldsProps): ReactElement {
  return (
    <>
      <Field label={LABELS.title}>
        <Input
          data-autofocus
          required
          maxLength={200}
          value={form.title}
          onChange={(event) => change({ title: event.target.value })}
        />
      </Field>
      <div className={styles.pair}>
        <Field label={LABELS.goal}>
          <Textarea
            required
            placeholder="What is to be done"
            value={form.goal}
            onChange={(event) => change({ goal: event.target.value })}
          />
        </Field>
        <Field label={LABELS.context}>
          <Textarea
            placeholder="What its agent should know"
            value={form.context}
            onChange={(event) => change({ context: event.target.value })}
          />
        </Field>
        <Field label={LABELS.acceptance}>
          <Textarea
            placeholder="One on each line"
            value={form.acceptance.join('\n')}
            onChange={(event) => change({ acceptance: event.target.value.split('\n') })}
          />
        </Field>
        <Field label={LABELS.paths}>
          <Textarea
            mono
            placeholder="A file, folder or glob on each line"
            value={form.paths.join('\n')}
            onChange={(event) => change({ paths: event.target.value.split('\n') })}
          />
        </Field>
      </div>
    </>
  );
}

function Dependencies({ form, change, tasks }: FieldsProps & { tasks: Task[] }): ReactElement {
  const [cycle, setCycle] = useState<string>();
  function pick(dependsOn: string[]): void {
    const added = tasks.find(({ id }) => dependsOn.includes(id) && !form.dependsOn.includes(id));
    const refusal = added && cycleOf(form, added, tasks);
    setCycle(refusal);
    if (!refusal) change({ dependsOn });
  }
  const options = tasks.filter(({ id }) => id !== form.id).map(({ id, title }) => ({ id, text: title }));
  return (
    <PickedList
      label={LABELS.dependsOn}
      prompt="Add a dependency"
      options={options}
      picked={form.dependsOn}
      onChange={pick}
      error={cycle}
    />
  );
}
