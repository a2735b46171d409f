// Each live run has one driver, under a lease. It reads what the store says to do next, does it, and
// records what came of it. So picking up after a crash is no different from carrying on.
import { setTimeout as delay } from 'node:timers/promises';
import { isLive, LIVE_STATES } from '../../../common/runs/states.ts';
import { afterCommit, type Lease, type Tx } from '../../platform/index.ts';
import type { Parts } from '../parts.ts';
import { admitAllDue, lockRun, nextStep, readRun, record, UNDRIVEN_TOPIC } from '../records.ts';
import { attend } from './attending.ts';
import { keepsFiles, reclaimCheckouts } from './checkouts.ts';
import { provision } from './provisioning.ts';
import { publish } from './publishing.ts';
import { callOff } from './steps.ts';

const SWEEP_MS = 5000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

const STEPS = { provision, attend, publish };

export class Drivers {
  readonly #parts: Parts;
  readonly #driving = new Map<string, Promise<void>>();
  readonly #stopping = new AbortController();
  #sweeping: Promise<void> = Promise.resolve();
  #reclaiming: Promise<void> | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  start(): void {
    const timer = setInterval(() => {
      this.#sweepSoon();
      this.#reclaimSoon();
    }, SWEEP_MS).unref();
    const unsubscribe = this.#parts.platform.bus.subscribe(UNDRIVEN_TOPIC, (id) => {
      // The run's last driver may still be on its way out.
      void Promise.resolve(this.#driving.get(id)).then(() => this.#sweepSoon());
    });
    this.#stopping.signal.addEventListener('abort', () => {
      clearInterval(timer);
      unsubscribe();
    });
    this.#sweepSoon();
    this.#reclaimSoon();
  }

  /** Sandboxes are left running, for the next server to pick up. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all([this.#sweeping, this.#reclaiming]);
    await Promise.all(this.#driving.values());
  }

  /** Drives a run from when `tx` commits, unless someone already does. */
  async claim(tx: Tx, id: string): Promise<void> {
    const { leases, log } = this.#parts.platform;
    const lease = await leases.take(tx, `run:${id}`);
    if (!lease) return;
    afterCommit(tx, () => {
      const driving = this.#drive(id, lease)
        .catch((err: unknown) => log.warn({ err, run: id }, 'could not let go of a run'))
        .finally(() => this.#driving.delete(id));
      this.#driving.set(id, driving);
    });
  }

  #sweepSoon(): void {
    this.#sweeping = this.#sweeping
      .then(() => this.#sweep())
      .catch((err: unknown) => this.#parts.platform.log.warn({ err }, 'could not look for runs to pick up'));
  }

  /** Apart from the sweep, since deleting a large checkout must not hold up a run whose turn has come. */
  #reclaimSoon(): void {
    this.#reclaiming ??= reclaimCheckouts(this.#parts)
      .catch((err: unknown) => this.#parts.platform.log.warn({ err }, 'could not delete an expired checkout'))
      .finally(() => {
        this.#reclaiming = undefined;
      });
  }

  /** Claims every live run that has no driver, and every sandbox that no run needs any more. */
  async #sweep(): Promise<void> {
    if (this.#stopping.signal.aborted) return;
    const { platform, runtime, proxy, environments } = this.#parts;
    await admitAllDue(this.#parts);
    const sandboxes = await runtime.list();
    const runs = await platform.store.db
      .selectFrom('runs')
      .select(['id', 'state', 'unpublished', 'checkout_owner_id'])
      .where('runtime_id', '=', runtime.id)
      .where((where) =>
        where.or([
          where('state', 'in', LIVE_STATES),
          where('unpublished', '=', 1),
          where('checkout_owner_id', 'is not', null),
        ]),
      )
      .execute();
    const working = runs.filter(({ state }) => isLive(state) && state !== 'queued').map(({ id }) => id);
    const kept = new Set([
      ...runs.filter(keepsFiles).map(({ id }) => id),
      ...(await environments.sandboxIds()),
    ]);
    for (const id of new Set([...working, ...sandboxes.filter((sandbox) => !kept.has(sandbox))]))
      if (!this.#driving.has(id)) await platform.store.transact((tx) => this.claim(tx, id));
    if (working.length > 0) await proxy.ensure();
  }

  async #drive(id: string, lease: Lease): Promise<void> {
    const { store, log } = this.#parts.platform;
    const signal = AbortSignal.any([lease.signal, this.#stopping.signal]);
    let retryMs = FIRST_RETRY_MS;
    while (!signal.aborted) {
      try {
        if (await this.#takeStep(id, signal)) continue;
        await store.transact((tx) => lease.release(tx));
        return;
      } catch (err) {
        if (!signal.aborted) log.warn({ err, run: id }, "a run's step failed and will be retried");
        await Promise.allSettled([delay(retryMs, undefined, { signal })]);
        retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
      }
    }
  }

  /** False once nothing is left to do. */
  async #takeStep(id: string, signal: AbortSignal): Promise<boolean> {
    const { platform, runtime, repositories } = this.#parts;
    const run = await readRun(platform.store.db, id);
    const step = nextStep(run);
    if (run?.state === 'queued') return false;
    if (run && step !== 'none') {
      const take = run.state === 'provisioning' && run.ending ? callOff : STEPS[step];
      const change = await take(this.#parts, run, signal);
      signal.throwIfAborted();
      await platform.store.transact(async (tx) => {
        await lockRun(this.#parts, tx, id);
        // The run may have been stopped and reopened meanwhile.
        if (change && (await readRun(tx, id))?.attempt === run.attempt)
          await record(this.#parts, tx, id, change);
      });
      return true;
    }
    if (run?.unpublished) return false;
    // From here the branch keeps the base. Files that are not wanted go last: while they are there, a sweep comes back.
    await runtime.stop(id);
    if (run) await repositories.of(run.workspace_id).release(id);
    if (!run || !keepsFiles(run)) await runtime.remove(id);
    return false;
  }
}
