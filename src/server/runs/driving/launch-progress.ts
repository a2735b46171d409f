import type { LaunchStep } from '../../../common/runs/states.ts';
import type { Parts } from '../parts.ts';
import { amend, type RunRow } from '../records.ts';

/** Most steps are over sooner, and storing each would slow every launch. */
const WORTH_SHOWING_MS = 200;
const MAX_DETAIL_LENGTH = 300;

/** Which step a launch is at, for those who watch it. */
export class LaunchProgress {
  readonly #parts: Parts;
  readonly #id: string;
  #step: LaunchStep | null;
  #detail: string | null = null;
  #timer: NodeJS.Timeout | undefined;
  #storing: Promise<void> = Promise.resolve();

  constructor(parts: Parts, run: RunRow) {
    this.#parts = parts;
    this.#id = run.id;
    this.#step = run.launch_step;
  }

  show(step: LaunchStep, detail?: string): void {
    this.#step = step;
    this.#detail = detail?.replace(/\p{Cc}/gu, ' ').slice(0, MAX_DETAIL_LENGTH) ?? null;
    this.#timer ??= setTimeout(() => this.#storeLatest(), WORTH_SHOWING_MS);
  }

  /** The one step that must be stored before it is taken, because it may not be taken twice. */
  async beginSetup(notices: string): Promise<void> {
    await this.end();
    await this.#parts.platform.store.transact(async (tx) => {
      await amend(this.#parts, tx, this.#id, { launch_step: 'setup', launch_detail: null, notices });
      await tx.deleteFrom('run_setups').where('run_id', '=', this.#id).execute();
      await tx.insertInto('run_setups').values({ run_id: this.#id, output: '', skipped_lines: 0 }).execute();
    });
    this.#step = 'setup';
  }

  /** Gives the last step, once nothing more is going to be stored. */
  async end(): Promise<LaunchStep | null> {
    clearTimeout(this.#timer);
    await this.#storing;
    return this.#step;
  }

  #storeLatest(): void {
    const { store, log } = this.#parts.platform;
    const columns = { launch_step: this.#step, launch_detail: this.#detail };
    this.#timer = undefined;
    this.#storing = this.#storing
      .then(() => store.transact((tx) => amend(this.#parts, tx, this.#id, columns)))
      .catch((err: unknown) => log.warn({ err, run: this.#id }, "could not store a launch's step"));
  }
}
