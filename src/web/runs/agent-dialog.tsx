import { type ReactElement, useState } from 'react';
import type { Agent } from '../../common/operations/runs.ts';
import { RUN_MODES, type RunMode } from '../../common/runs/states.ts';
import { api, useAction } from '../api/index.ts';
import { Field, FormDialog, Input, openDialog, Textarea } from '../ui/index.ts';
import styles from './agents.module.css';
import { joinCommand, splitCommand } from './command-line.ts';
import { MODE_VIEWS } from './modes.ts';

/** Defines a new agent, or changes the one given. */
export function editAgent(agent?: Agent): void {
  openDialog((close) => <AgentDialog agent={agent} onClose={close} />);
}

type AgentForm = Record<'name' | 'description' | RunMode, string>;

async function saveAgent(agent: Agent | undefined, form: AgentForm): Promise<void> {
  const { name, description } = form;
  const [interactive, headless] = [wordsOf(form.interactive), wordsOf(form.headless)];
  if (!agent) return void (await api.agents.create({ name, description, interactive, headless }));
  const { id } = agent;
  await api.agents.update({ id, description, interactive: interactive ?? null, headless: headless ?? null });
  if (name !== agent.name) await api.resources.rename({ id, name });
}

function wordsOf(line: string): string[] | undefined {
  const { words } = splitCommand(line);
  return words?.length ? words : undefined;
}

function AgentDialog({ agent, onClose }: { agent: Agent | undefined; onClose(): void }): ReactElement {
  const [form, setForm] = useState<AgentForm>({
    name: agent?.name ?? '',
    description: agent?.description ?? '',
    interactive: joinCommand(agent?.interactive ?? []),
    headless: joinCommand(agent?.headless ?? []),
  });
  const change = (field: keyof AgentForm, text: string): void => setForm({ ...form, [field]: text });
  const save = useAction(() => saveAgent(agent, form), {
    invalidates: [api.agents.list],
    inlineError: true,
    onSuccess: onClose,
  });
  const isComplete =
    RUN_MODES.some((mode) => wordsOf(form[mode])) &&
    RUN_MODES.every((mode) => splitCommand(form[mode]).words);
  return (
    <FormDialog
      title={agent ? 'Edit agent' : 'New agent'}
      description={
        <>
          Give a command for either mode, or both. <code>{'{task}'}</code> stands for the task, and{' '}
          <code>{'{taskFile}'}</code> for a file that holds it.
        </>
      }
      submitLabel={agent ? 'Save' : 'Create agent'}
      onClose={onClose}
      onSubmit={() => save.mutate()}
      disabled={!isComplete || !form.name.trim()}
      pending={save.isPending}
      error={save.error}
    >
      <Field label="Name">
        <Input autoFocus value={form.name} onChange={(event) => change('name', event.target.value)} />
      </Field>
      {RUN_MODES.map((mode) => (
        <CommandField key={mode} mode={mode} line={form[mode]} onChange={(line) => change(mode, line)} />
      ))}
      <Field label="Description">
        <Input
          placeholder="Optional"
          value={form.description}
          onChange={(event) => change('description', event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}

interface CommandFieldProps {
  mode: RunMode;
  line: string;
  onChange(line: string): void;
}

function CommandField({ mode, line, onChange }: CommandFieldProps): ReactElement {
  const { label, description, example } = MODE_VIEWS[mode];
  const { words, problem } = splitCommand(line);
  const lacksTask = words?.length && !words.some((word) => TASK_PLACEHOLDER.test(word));
  const hint = lacksTask ? 'With no {task}, the task is not among the arguments.' : description;
  return (
    <Field label={`${label} command`} hint={hint} error={problem ?? undefined}>
      <Textarea
        mono
        rows={2}
        className={styles.line}
        placeholder={example}
        spellCheck={false}
        autoCapitalize="off"
        value={line}
        onChange={(event) => onChange(event.target.value)}
      />
      {words && words.length > 0 && <Words label={`${label} arguments`} words={words} />}
    </Field>
  );
}

const TASK_PLACEHOLDER = /\{task(File)?\}/;

/** A command as the arguments that the program will get. */
function Words({ label, words }: { label: string; words: string[] }): ReactElement {
  return (
    <ol className={styles.words} aria-label={label}>
      {[...words.entries()].map(([position, word]) => (
        <li key={position} data-task={TASK_PLACEHOLDER.test(word) || undefined}>
          {word || "''"}
        </li>
      ))}
    </ol>
  );
}
