import { setTimeout as sleep } from 'node:timers/promises';

/** What a server that is asked to stop lets finish first: work that no other server could pick up. */
export class Shutdown {
  #hasBegun = false;
  readonly #underWay = new Set<Promise<unknown>>();

  /** From then on the server says that it is not ready, and takes no job. */
  get hasBegun(): boolean {
    return this.#hasBegun;
  }

  begin(): void {
    this.#hasBegun = true;
  }

  /** `work` must not reject. */
  waitFor(work: Promise<unknown>): void {
    this.#underWay.add(work);
    void work.then(() => this.#underWay.delete(work));
  }

  /** Gives how much was still under way when the time ran out. */
  async untilIdle(limitMs: number): Promise<number> {
    const timeUp = sleep(limitMs, false, { ref: false });
    while (this.#underWay.size > 0 && (await Promise.race([Promise.all(this.#underWay), timeUp])));
    return this.#underWay.size;
  }
}
