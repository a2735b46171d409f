// A run's states and what moves it between them. Pure: the driver does the I/O.
import { type AttentionCause, isLive, type RunState } from '../../common/runs/states.ts';

/** Why someone, or the clock, stops a run. */
export type Stop = 'closed' | 'killed' | 'timed-out' | 'handed-over';

/** Why a run is coming, or came, to its end. It is stored before anything is stopped or published. */
export type Ending = Stop | 'exited' | 'lost';

export interface Problem {
  message: string;
  remedy: string | null;
}

export interface Progress {
  state: RunState;
  /** Counts from 1, and grows each time that the run is reopened. */
  attempt: number;
  ending: Ending | null;
  exitCode: number | null;
  problem: Problem | null;
  attention: AttentionCause | null;
  paused: boolean;
  /** The checkout could not be published, and is kept. */
  unpublished: boolean;
}

export type RunEvent =
  | { type: 'admitted' }
  | { type: 'provisioned' }
  | { type: 'provisioning-failed'; problem: Problem }
  | { type: 'attention-raised'; cause: AttentionCause; problem: Problem }
  | { type: 'attention-cleared'; isAnswered?: true }
  | { type: 'paused' }
  | { type: 'resumed' }
  | { type: 'stop-requested'; how: Stop }
  | { type: 'exited'; exitCode: number; problem?: Problem }
  | { type: 'lost'; problem?: Problem }
  | { type: 'discarded' }
  | { type: 'published'; isCheck?: boolean }
  | { type: 'publishing-failed'; problem: Problem }
  | { type: 'checkout-gone' }
  | { type: 'reopened' }
  | { type: 'merged' }
  | { type: 'abandoned' };

/** What a run's driver has to do next. A queued run has no driver until it is admitted. */
export type Step = 'provision' | 'attend' | 'publish' | 'none';

type Verdict = Pick<Progress, 'state' | 'problem'>;

export const LAUNCHED: Progress = {
  state: 'queued',
  attempt: 1,
  ending: null,
  exitCode: null,
  problem: null,
  attention: null,
  paused: false,
  unpublished: false,
};

const UNTROUBLED = { problem: null, attention: null };

/** The exit codes of a program that something else ended. */
const SIGNALS: Record<number, string> = { 129: 'SIGHUP', 130: 'SIGINT', 137: 'SIGKILL', 143: 'SIGTERM' };

const INTERRUPTIONS: Partial<Record<Ending, string>> = {
  killed: 'The run was killed.',
  'timed-out': 'The run reached its time limit.',
  'handed-over': 'The run was stopped to be handed over.',
  lost: 'The sandbox was lost, as happens when its host restarts.',
};

const NOT_FOUND_EXIT_CODE = 127;
const WORK_IS_KEPT = 'What it had done is on its branch. Relaunch it, or send it a message, to go on.';

const CHECKOUT_GONE: Problem = {
  message: "The run's checkout is gone, as it is after a restore from a backup.",
  remedy: 'Its branch has only what it had published before. Relaunch it, or send it a message, to go on.',
};

export function stepOf({ state, ending }: Progress): Step {
  if (!isLive(state)) return 'none';
  if (ending) return 'publish';
  return state === 'queued' || state === 'provisioning' ? 'provision' : 'attend';
}

/** The run after an event, or null if the event changes nothing, as when it has been overtaken by another. */
export function advance(run: Progress, event: RunEvent): Progress | null {
  if (event.type === 'discarded') {
    if (!isLive(run.state) && !run.unpublished) return null;
    return { ...run, ...UNTROUBLED, state: 'abandoned', paused: false, unpublished: false };
  }
  return ADVANCES[stepOf(run)](run, event);
}

const ADVANCES = { provision: beforeStart, attend: atWork, publish: whileEnding, none: afterEnd };

/** A run that ends here stays `provisioning` while it does, which says that no agent has had its checkout. */
function beforeStart(run: Progress, event: RunEvent): Progress | null {
  if (event.type === 'stop-requested') return { ...run, state: 'provisioning', ending: event.how };
  if (run.state === 'queued') return event.type === 'admitted' ? { ...run, state: 'provisioning' } : null;
  switch (event.type) {
    case 'provisioned':
      return { ...run, state: 'running' };
    case 'provisioning-failed':
      return { ...run, state: 'failed', problem: event.problem };
    case 'lost':
      return { ...run, ending: 'lost' };
    default:
      return null;
  }
}

function atWork(run: Progress, event: RunEvent): Progress | null {
  const ending = { ...run, ...UNTROUBLED, state: 'running', paused: false } as const;
  switch (event.type) {
    case 'attention-raised':
      // An open question says more than that the agent waits.
      if (run.attention === 'question' && ['silence', 'input'].includes(event.cause)) return null;
      // A paused agent is silent because it was told to be.
      if (run.paused && event.cause === 'silence') return null;
      if (run.attention === event.cause && run.problem?.message === event.problem.message) return null;
      return { ...run, state: 'needs-attention', attention: event.cause, problem: event.problem };
    case 'attention-cleared':
      if ((run.attention === 'question') !== (event.isAnswered === true)) return null;
      return run.attention ? { ...run, ...UNTROUBLED, state: 'running' } : null;
    case 'paused':
      return run.paused ? null : { ...run, paused: true };
    case 'resumed':
      return run.paused ? { ...run, paused: false } : null;
    case 'stop-requested':
      return { ...ending, ending: event.how };
    case 'lost':
      return { ...ending, ending: 'lost', problem: event.problem ?? null };
    case 'exited': {
      // An expired login or a usage limit explains a failure better than its exit code does.
      const isExplained = event.exitCode !== 0 && (run.attention === 'login' || run.attention === 'limit');
      const cause = isExplained
        ? { attention: run.attention, problem: run.problem }
        : { problem: event.problem ?? null };
      return {
        ...ending,
        ...cause,
        ending: 'exited',
        exitCode: event.exitCode,
      };
    }
    default:
      return null;
  }
}

function whileEnding(run: Progress, event: RunEvent): Progress | null {
  switch (event.type) {
    case 'exited':
      return hadExited(run, event.exitCode) ? { ...run, ending: 'exited', exitCode: event.exitCode } : null;
    case 'published':
      return { ...run, ...verdictOf(run, event.isCheck) };
    case 'checkout-gone':
      return { ...run, state: 'interrupted', attention: null, problem: CHECKOUT_GONE };
    case 'publishing-failed':
      return { ...run, state: 'failed', attention: null, problem: event.problem, unpublished: true };
    default:
      return null;
  }
}

/** Whether an exit found among the sandbox's files came before the end, as when no server was there to see it. */
export function hadExited({ ending }: Pick<Progress, 'ending'>, exitCode: number): boolean {
  return ending === 'lost' || (ending === 'timed-out' && !SIGNALS[exitCode]);
}

function afterEnd(run: Progress, event: RunEvent): Progress | null {
  // Nothing may happen to a run whose only copy of its work is the checkout, but another try at publishing.
  if (run.unpublished) {
    if (event.type !== 'stop-requested') return null;
    return { ...run, state: 'running', problem: null, unpublished: false };
  }
  switch (event.type) {
    case 'reopened':
      return { ...LAUNCHED, attempt: run.attempt + 1 };
    case 'merged':
    case 'abandoned':
      return run.state === 'merged' || run.state === event.type
        ? null
        : { ...run, ...UNTROUBLED, state: event.type };
    default:
      return null;
  }
}

/** How a run that is ending will stand once it is published. A check runs a command in place of an agent. */
export function verdictOf({ ending, exitCode, problem }: Progress, isCheck = false): Verdict {
  const program = isCheck ? 'The verification command' : 'The agent';
  if (ending === 'closed' || exitCode === 0) return { state: 'completed', problem: null };
  if (problem) return { state: 'failed', problem };
  if (exitCode === null) return interrupted(INTERRUPTIONS[ending ?? 'lost'] ?? '');
  if (SIGNALS[exitCode]) return interrupted(`${program} was ended by ${SIGNALS[exitCode]}.`);
  const remedy =
    exitCode === NOT_FOUND_EXIT_CODE
      ? "A program was not found. Install it in the sandbox's ~/.local/bin, in the workspace's image, or for bubblewrap on the server."
      : 'Its terminal shows what it printed last. What it had changed is on its branch.';
  return { state: 'failed', problem: { message: `${program} exited with status ${exitCode}.`, remedy } };
}

function interrupted(message: string): Verdict {
  return { state: 'interrupted', problem: { message, remedy: WORK_IS_KEPT } };
}
