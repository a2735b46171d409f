// A member's way into a live run's sandbox over SSH or a forward. Whoever calls has checked `steer`.
import { AetherError } from '../../common/errors.ts';
import { Supervisor } from '../sandboxes/index.ts';
import { within } from './deadlines.ts';
import { refuseIfPaused, withSandbox } from './live-sandbox.ts';
import type { Parts } from './parts.ts';
import { isOver, nextStep, type RunRow, readRun } from './records.ts';
import { refuseIfCheck } from './roles.ts';
import { addSteerer } from './steerers.ts';

const START_MS = 30_000;

/** It is of one attempt: the next may be in a new owner's home. */
interface Visit {
  /** Throws once that attempt's sandbox is no longer at work. */
  confirm(): Promise<unknown>;
  /** A member who is named will start programs: not while it is paused, and as a co-author of its work. */
  enter(memberId?: string): Promise<Supervisor>;
}

export class RunVisits {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async begin(id: string, signal: AbortSignal): Promise<Visit> {
    const { platform, runtime } = this.#parts;
    const attempt = await within(START_MS, signal, (limit) => withSandbox(this.#parts, id, limit));
    refuseIfCheck(attempt);
    const confirm = async (): Promise<RunRow> => {
      const run = await readRun(platform.store.db, id);
      if (run && nextStep(run) === 'attend' && !isOver(attempt, run)) return run;
      throw new AetherError('conflict', 'The run has ended.');
    };
    return {
      confirm,
      async enter(memberId): Promise<Supervisor> {
        const run = await confirm();
        if (memberId) {
          refuseIfPaused(run);
          await platform.store.transact((tx) => addSteerer(tx, id, memberId));
        }
        return new Supervisor(runtime, id);
      },
    };
  }
}
