// A run's states and what moves it between them. Pure: the driver does the I/O.
import { isLive, type RunState } from '../../common/runs/states.ts';

/** Why a run is coming, or came, to its end. It is stored before anything is stopped or published. */
export type Ending = 'exited' | 'closed' | 'killed' | 'lost';

export interface Problem {
  message: string;
  remedy: string | null;
}

export interface Progress {
  state: RunState;
  ending: Ending | null;
  exitCode: number | null;
  problem: Problem | null;
  /** The checkout could not be published, and is kept. */
  unpublished: boolean;
}

export type RunEvent =
  | { type: 'provisioned' }
  | { type: 'provisioning-failed'; problem: Problem }
  | { type: 'stop-requested'; how: 'closed' | 'killed' }
  | { type: 'exited'; exitCode: number }
  | { type: 'lost' }
  | { type: 'discarded' }
  | { type: 'published' }
  | { type: 'publishing-failed'; problem: Problem };

/** What a run's driver has to do next. */
export type Step = 'provision' | 'attend' | 'publish' | 'none';

export const LAUNCHED: Progress = {
  state: 'provisioning',
  ending: null,
  exitCode: null,
  problem: null,
  unpublished: false,
};

/** The exit codes of a program that something else ended. */
const SIGNALS: Record<number, string> = { 129: 'SIGHUP', 130: 'SIGINT', 137: 'SIGKILL', 143: 'SIGTERM' };

const NOT_FOUND_EXIT_CODE = 127;
const WORK_IS_KEPT = 'What it had done is on its branch. Launch a run from that branch to go on.';

export function stepOf({ state, ending }: Progress): Step {
  if (!isLive(state)) return 'none';
  if (state === 'queued' || state === 'provisioning') return 'provision';
  return ending ? 'publish' : 'attend';
}

/** The run after an event, or null if the event changes nothing, as when it has been overtaken by another. */
export function advance(run: Progress, event: RunEvent): Progress | null {
  const step = stepOf(run);
  switch (event.type) {
    case 'provisioned':
      return step === 'provision' ? { ...run, state: 'running' } : null;
    case 'provisioning-failed':
      return step === 'provision' ? { ...run, state: 'failed', problem: event.problem } : null;
    case 'stop-requested':
      if (step === 'none')
        return run.unpublished ? { ...run, state: 'running', problem: null, unpublished: false } : null;
      return run.ending ? null : { ...run, ending: event.how };
    case 'exited':
      // A lost sandbox's files may show that the agent had exited before.
      if (step !== 'attend' && !(step === 'publish' && run.ending === 'lost')) return null;
      return { ...run, ending: 'exited', exitCode: event.exitCode };
    case 'lost':
      return step === 'attend' ? { ...run, ending: 'lost' } : null;
    case 'discarded':
      return step !== 'none' || run.unpublished
        ? { ...run, state: 'abandoned', problem: null, unpublished: false }
        : null;
    case 'published':
      return step === 'publish' ? { ...run, ...verdictOf(run) } : null;
    case 'publishing-failed':
      return step === 'publish'
        ? { ...run, state: 'failed', problem: event.problem, unpublished: true }
        : null;
  }
}

/** How a run that is ending will stand once it is published. */
export function verdictOf({ ending, exitCode }: Progress): Pick<Progress, 'state' | 'problem'> {
  if (ending === 'closed' || exitCode === 0) return { state: 'completed', problem: null };
  if (ending === 'killed') return interrupted('The run was killed.');
  if (exitCode === null) return interrupted('The sandbox was lost, as happens when its host restarts.');
  if (SIGNALS[exitCode]) return interrupted(`The agent was ended by ${SIGNALS[exitCode]}.`);
  const remedy =
    exitCode === NOT_FOUND_EXIT_CODE
      ? "A program was not found. Install it among the server's system programs, or in the sandbox's ~/.local/bin."
      : 'Its terminal shows what it printed last. What it had changed is on its branch.';
  return { state: 'failed', problem: { message: `The agent exited with status ${exitCode}.`, remedy } };
}

function interrupted(message: string): Pick<Progress, 'state' | 'problem'> {
  return { state: 'interrupted', problem: { message, remedy: WORK_IS_KEPT } };
}
