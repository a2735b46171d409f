import { type ReactElement, useState } from 'react';
import { type Commands, PROFILE_NAMES, PROFILES, type ProfileName } from '../../common/agents/profiles.ts';
import type { Agent } from '../../common/operations/agents.ts';
import { RUN_MODES, type RunMode } from '../../common/runs/states.ts';
import { api, useAction } from '../api/index.ts';
import { Choice, Field, FormDialog, Input, type Option, openDialog, Textarea } from '../ui/index.ts';
import styles from './agents.module.css';
import { joinCommand, splitCommand } from './command-line.ts';
import { MODE_VIEWS } from './modes.ts';

/** Defines a new agent, or changes the one given. */
export function editAgent(agent?: Agent): void {
  openDialog((close) => <AgentDialog agent={agent} from={agent} onClose={close} />);
}

/** Defines an agent of the member's own, starting from another. */
export function copyAgent(agent: Agent): void {
  const from = { ...agent, name: agent.builtIn ? agent.name : `${agent.name} copy` };
  openDialog((close) => <AgentDialog from={from} onClose={close} />);
}

type AgentForm = Record<'name' | 'description' | 'profile' | RunMode, string>;

async function saveAgent(agent: Agent | undefined, form: AgentForm): Promise<void> {
  const { name, description } = form;
  const [interactive, headless, enhanced] = RUN_MODES.map((mode) => wordsOf(form[mode]));
  const profile = PROFILE_NAMES.find((known) => known === form.profile);
  if (!agent) {
    return void (await api.agents.create({ name, description, interactive, headless, enhanced, profile }));
  }
  const { id } = agent;
  const commands = {
    interactive: interactive ?? null,
    headless: headless ?? null,
    enhanced: enhanced ?? null,
  };
  await api.agents.update({ id, description, profile: profile ?? null, ...commands });
  if (name !== agent.name) await api.resources.rename({ id, name });
}

function linesOf(commands: Commands | undefined): Record<RunMode, string> {
  return {
    interactive: joinCommand(commands?.interactive ?? []),
    headless: joinCommand(commands?.headless ?? []),
    enhanced: joinCommand(commands?.enhanced ?? []),
  };
}

/** Choosing a program fills in its commands, unless others have been typed. */
function withProfile(form: AgentForm, profile: string): AgentForm {
  const [before, after] = [form.profile, profile].map((name) => linesOf(PROFILES[name as ProfileName]));
  const isUntouched = RUN_MODES.every((mode) => form[mode] === before?.[mode]);
  return { ...form, profile, ...(isUntouched && after) };
}

function wordsOf(line: string): string[] | undefined {
  const { words } = splitCommand(line);
  return words?.length ? words : undefined;
}

interface AgentDialogProps {
  agent?: Agent;
  /** What the form starts with. */
  from: Agent | undefined;
  onClose(): void;
}

function AgentDialog({ agent, from, onClose }: AgentDialogProps): ReactElement {
  const [form, setForm] = useState<AgentForm>({
    name: from?.name ?? '',
    description: from?.description ?? '',
    profile: from?.profile ?? '',
    ...linesOf(from),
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
          Give a command for one mode or more. <code>{'{task}'}</code> stands for the task, and{' '}
          <code>{'{taskFile}'}</code> for a file that holds it.
          {form.profile && (
            <>
              {' '}
              <code>{'{resume}'}</code> takes up a conversation again, and <code>{'{hooks}'}</code> lets the
              agent say when it waits.
            </>
          )}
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
      {!agent?.builtIn && (
        <ProfileField value={form.profile} onChange={(profile) => setForm(withProfile(form, profile))} />
      )}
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

function ProfileField({ value, onChange }: { value: string; onChange(profile: string): void }): ReactElement {
  return (
    <Choice
      label="Program"
      hint="A known program's runs have a transcript and a cost, and can be resumed."
      options={[['', 'Any other'], ...PROFILE_NAMES.map((name): Option => [name, PROFILES[name].label])]}
      value={value}
      onChange={onChange}
    />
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
  const hint = (lacksTask && WITHOUT_TASK[mode]) || description;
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
const PLACEHOLDER = /\{(task|taskFile|resume|hooks)\}/;

const WITHOUT_TASK: Record<RunMode, string> = {
  interactive: 'With no {task}, the task is not among the arguments.',
  headless: 'With no {task}, it reads the task from its standard input.',
  enhanced: 'It must speak the Agent Client Protocol, which brings it the task.',
};

/** A command as the arguments that the program will get. */
function Words({ label, words }: { label: string; words: string[] }): ReactElement {
  return (
    <ol className={styles.words} aria-label={label}>
      {[...words.entries()].map(([position, word]) => (
        <li key={position} data-task={PLACEHOLDER.test(word) || undefined}>
          {word || "''"}
        </li>
      ))}
    </ol>
  );
}
