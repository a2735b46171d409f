// Tells those who look at a live run when its diff has changed. A sandbox is watched only while someone does.
import { setTimeout as pause } from 'node:timers/promises';
import type { Baseline } from '../../../common/runs/baseline.ts';
import type { Channel, Connection } from '../../platform/index.ts';
import { Supervisor } from '../../sandboxes/index.ts';
import type { Parts } from '../parts.ts';
import { nextStep, readRun } from '../records.ts';
import { baselineOf } from './bases.ts';

const CHANGED = JSON.stringify({ type: 'changed' });
/** The system's limit on watches is shared by all sandboxes. A checkout with more folders is polled. */
const MAX_WATCHES = 4000;
/** However fast a sandbox talks. */
const MIN_GAP_MS = 100;

export function changesChannel(parts: Parts): Channel {
  const audiences = new Map<string, Audience>();
  return {
    path: '/runs/{id}/changes',
    type: 'run',
    maxFrameBytes: 1024,
    async open(connection) {
      const id = connection.resourceId;
      const audience = audiences.get(id) ?? new Audience(parts, id);
      audiences.set(id, audience);
      audience.viewers.add(connection);
      connection.send(CHANGED);
      const closed = (): void => {
        audience.viewers.delete(connection);
        if (audience.viewers.size > 0) return;
        audiences.delete(id);
        audience.stop();
      };
      await audience.recheck().catch((error: unknown) => {
        closed();
        throw error;
      });
      return { recheck: () => audience.recheck(), closed };
    },
  };
}

/** All who look at one run share one watch. */
class Audience {
  readonly viewers = new Set<Connection>();
  readonly #parts: Parts;
  readonly #id: string;
  #watch: { subject: string; ending: AbortController } | undefined;

  constructor(parts: Parts, id: string) {
    this.#parts = parts;
    this.#id = id;
  }

  /** Begins to watch a run that has started, and begins again when the watch broke or the base has changed. */
  async recheck(): Promise<void> {
    const { platform, runtime } = this.#parts;
    const run = await readRun(platform.store.db, this.#id);
    if (!run || nextStep(run) !== 'attend' || run.runtime_id !== runtime.id) return this.stop();
    const baseline = await baselineOf(platform.store.db, run);
    const subject = JSON.stringify([run.attempt, baseline]);
    if (subject === this.#watch?.subject || this.viewers.size === 0) return;
    this.stop();
    const watch = { subject, ending: new AbortController() };
    this.#watch = watch;
    void this.#relay(baseline, watch.ending.signal)
      .catch((err: unknown) => {
        if (watch.ending.signal.aborted) return;
        platform.log.debug({ err, run: this.#id }, 'a watch on a checkout broke');
        // Until one holds, each attempt stands in for it.
        this.#tell();
      })
      .finally(() => this.#watch === watch && this.stop());
  }

  stop(): void {
    this.#watch?.ending.abort();
    this.#watch = undefined;
  }

  async #relay(baseline: Baseline, signal: AbortSignal): Promise<void> {
    const supervisor = new Supervisor(this.#parts.runtime, this.#id);
    const request = { ...baseline, maxWatches: MAX_WATCHES };
    for await (const _ of supervisor.stream('watch', request, Number.POSITIVE_INFINITY, signal)) {
      this.#tell();
      await pause(MIN_GAP_MS, undefined, { signal });
    }
  }

  /** A viewer who has not taken the last word needs no other. */
  #tell(): void {
    for (const viewer of this.viewers) if (viewer.bufferedBytes === 0) viewer.send(CHANGED);
  }
}
