/** A key that is held down makes some 30 updates a second, and a backlog is sent as one. */
export const UPDATES_A_SECOND = 300;
/** Enough for all that someone can type into a stalled socket before their browser gives it up. */
export const UPDATES_AT_ONCE = 5000;
/** A large update counts once more for each of these. */
const BYTES_PER_UPDATE = 16 * 1024;

/** How fast one socket may send updates: an allowance that refills steadily. */
export class Pace {
  readonly #now: () => number;
  #allowance = UPDATES_AT_ONCE;
  #countedAt: number;

  constructor(now: () => number) {
    this.#now = now;
    this.#countedAt = now();
  }

  /** Counts an update of this size, and says whether it is within the limit. */
  admits(bytes: number): boolean {
    const now = this.#now();
    const refill = (Math.max(0, now - this.#countedAt) * UPDATES_A_SECOND) / 1000;
    this.#allowance =
      Math.min(UPDATES_AT_ONCE, this.#allowance + refill) - 1 - Math.floor(bytes / BYTES_PER_UPDATE);
    this.#countedAt = now;
    return this.#allowance >= 0;
  }
}
