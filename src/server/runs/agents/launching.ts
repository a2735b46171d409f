// How a run's agent is started: on its task, or, when the run is reopened, on a message.
import { commandFor } from '../../../common/agents/command-line.ts';
import { resuming } from '../../../common/agents/profiles.ts';
import type { RunMode } from '../../../common/runs/states.ts';
import { DEFAULT_SIZE, SCROLLBACK_LINES } from '../../../common/runs/terminal-socket.ts';
import type { Launch, SessionLaunch } from '../../../common/supervisor/protocol.ts';
import { type Db, MINUTE } from '../../platform/index.ts';
import { type RunRecord, readLaunch } from '../records.ts';
import { dollarsOf } from '../settings/settings.ts';
import { readHeard } from './following.ts';
import { type Hooks, hooksOf } from './hooks.ts';

const TERMINAL_ENV = { TERM: 'xterm-256color', COLORTERM: 'truecolor' };

/** An agent's own terminal moves while it works. Elsewhere a long build is silent too. */
const SILENCE_MINUTES: Record<RunMode, number> = { interactive: 2, headless: 30, enhanced: 30 };

const GO_ON = 'Go on with the task from where you stopped. If it is done, say so.';

/** It goes on with the run's conversation where the agent can. Otherwise it is given the task and the messages. */
export async function launchOf(
  db: Db,
  run: RunRecord,
  messages: { id: string; text: string }[],
  variables: Record<string, string>,
): Promise<Launch> {
  const { task, command, profile } = await readLaunch(db, run.id);
  const known = profile && hooksOf(profile, variables);
  const hooks = run.mode === 'interactive' || (run.mode === 'headless' && known?.alsoHeadless) ? known : null;
  const canResume = run.mode === 'enhanced' || (command.includes('{resume}') && hooks?.resumeFile !== null);
  const conversation = canResume ? await conversationOf(db, run) : undefined;
  const message = messages.map(({ text }) => text).join('\n\n') || (conversation ? GO_ON : '');
  const prompt = conversation ? message : [task, message].filter(Boolean).join('\n\n');

  const protocol = run.mode === 'enhanced' ? 'acp' : run.mode === 'headless' ? profile : null;
  const session: SessionLaunch | null = protocol && {
    protocol,
    command: command.filter((word) => word !== '{hooks}'),
    prompt: { id: messages[0]?.id ?? 'task', text: message || task },
    earlier: message && task,
    conversation,
  };
  const { env, ...invocation } =
    profile && hooks && !session
      ? interactively(resuming(command, profile, conversation?.id), prompt, hooks, conversation?.id)
      : { ...commandFor(command, prompt, run.mode), hooks: hooks?.files };
  return {
    ...invocation,
    ...(session && { session }),
    task: prompt,
    env: { ...variables, ...TERMINAL_ENV, ...env, ...hooks?.env, AETHER_RUN_ID: run.id },
    size: DEFAULT_SIZE,
    scrollback: SCROLLBACK_LINES,
    silenceMs: SILENCE_MINUTES[run.mode] * MINUTE,
  };
}

function interactively(
  template: string[],
  prompt: string,
  { args, files, resumeFile }: Hooks,
  conversationId: string | undefined,
): Pick<Launch, 'command' | 'stdin' | 'env' | 'hooks'> {
  const resumption = conversationId &&
    resumeFile && { [resumeFile]: JSON.stringify({ id: conversationId, text: prompt }) };
  const hooked = template
    .filter((word) => !(resumption && word === '--prompt={task}'))
    .flatMap((word) => (word === '{hooks}' ? args : word));
  // pi and omp take an argument that starts with @ for a file, and several take a lone word for a command.
  const text = /^(@|\w[\w-]*$)/.test(prompt) ? ` ${prompt}` : prompt;
  const { env, ...invocation } = commandFor(hooked, text, 'interactive');
  return { ...invocation, env: { ...env, AETHER_INTERACTIVE: '1' }, hooks: { ...files, ...resumption } };
}

/** A conversation is kept in its owner's home, so it does not survive a hand-over. */
async function conversationOf(db: Db, run: RunRecord): Promise<SessionLaunch['conversation']> {
  if (run.attempt === 1) return undefined;
  const heard = await readHeard(db, run.id);
  if (heard.conversation_id === null || heard.conversation_owner_id !== run.owner_id) return undefined;
  return { id: heard.conversation_id, costUsd: dollarsOf(heard.conversation_micros) };
}
