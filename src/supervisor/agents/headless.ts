// A headless program does one turn and exits. It is started again, on the same conversation, for each message
// that came meanwhile, and for the one that follows a login or usage problem.
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { commandFor } from '../../common/agents/command-line.ts';
import { type OutputFormat, PROFILES, type ProfileName, resuming } from '../../common/agents/profiles.ts';
import { TASK_FILE } from '../../common/supervisor/layout.ts';
import { causeOf } from './attention.ts';
import { append } from './journal.ts';
import { readClaude } from './readers/claude.ts';
import { readCodex } from './readers/codex.ts';
import { readOpencode } from './readers/opencode.ts';
import { readPi } from './readers/pi.ts';
import type { Listener } from './readers/reader.ts';
import type { Session } from './session.ts';

const READERS: Record<OutputFormat, (line: never, listener: Listener) => void> = {
  claude: readClaude,
  codex: readCodex,
  opencode: readOpencode,
  pi: readPi,
};

/** From here up an exit code is the shell's or a signal's, and not the program's own. */
const NOT_ITS_OWN = 126;

interface Outcome {
  exitCode: number;
  error: string | null;
}

/** Gives the exit code of the last turn. */
export async function runHeadless(session: Session, profile: ProfileName): Promise<number> {
  let exitCode = 0;
  for (let prompt = await session.startTurn(); prompt !== null; prompt = await session.startTurn()) {
    const { error, ...outcome } = await takeTurn(session, profile, prompt);
    exitCode = outcome.exitCode;
    session.endTurn(session.isOver ? 'interrupted' : exitCode === 0 ? 'finished' : 'failed');
    if (session.isOver || session.hasPrompts) continue;

    const cause = causeOf(error ?? '');
    if (cause === 'error') {
      if (error) append({ type: 'failure', detail: error });
      session.stopAsking();
    } else {
      session.attention.wait(cause, error ?? '');
    }
  }
  return exitCode;
}

async function takeTurn(session: Session, profile: ProfileName, prompt: string): Promise<Outcome> {
  if (session.conversationId !== undefined && session.launch.command.includes('{resume}')) {
    const outcome = await run(session, profile, prompt);
    const isLost = outcome.error !== null && causeOf(outcome.error) === 'error' && !session.hasAnswered;
    if (!isLost || session.isOver) return outcome;
    session.loseConversation();
  }
  session.conversationId = undefined;
  return run(session, profile, session.recap);
}

async function run(session: Session, profile: ProfileName, prompt: string): Promise<Outcome> {
  const template = resuming(session.launch.command, profile, session.conversationId);
  const { command, env, stdin } = commandFor(template, prompt, 'headless');
  writeFileSync(TASK_FILE, prompt);
  const child = session.spawn(command, env, stdin);

  let error: string | null = null;
  const listener: Listener = {
    show: (event) => session.show(event),
    conversation: (id) => session.setConversation(id),
    cost: (usd) => usd && append({ type: 'cost', usd }),
    error(text) {
      if (text && text !== error) session.show({ type: 'notice', level: 'error', text });
      error = text;
    },
  };
  createInterface({ input: child.process.stdout }).on('line', (line) => {
    session.attention.heardOutput();
    try {
      READERS[PROFILES[profile].format](JSON.parse(line) as never, listener);
    } catch {
      session.showAside(line);
    }
  });

  const exitCode = await child.exited;
  if (exitCode >= NOT_ITS_OWN) return { exitCode, error: null };
  if (exitCode === 0 && error === null) return { exitCode, error };
  // pi exits with 0 after an error.
  return { exitCode: exitCode || 1, error: error ?? child.complaints.join('\n').trim() };
}
