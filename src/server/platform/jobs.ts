import { type Selectable, sql } from 'kysely';
import { messageOf } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { Lease, Leases } from './leases.ts';
import type { Log } from './log.ts';
import type { Shutdown } from './shutdown.ts';
import { afterCommit, type Store } from './store/store.ts';
import type { Tables, Tx } from './store/tables.ts';
import { type Clock, HOUR } from './time.ts';

/** Work that is done at least once, through crashes and failures. So doing it twice must be harmless. */
export interface Job<Payload = never> {
  /** Stored with each queued job, as is the payload's JSON, so both must keep their meaning across releases. */
  kind: string;
  /** Makes the job recur, with no payload: at the first start, then this long after each success. */
  everyMs?: number;
  /** For one that waits on other hosts. All such share half of a server's places, so they cannot hold up the rest. */
  waitsOutside?: true;
  run(payload: Payload, signal: AbortSignal): Promise<void>;
}

interface JobParts {
  store: Store;
  leases: Leases;
  now: Clock;
  log: Log;
  shutdown: Shutdown;
}

type JobRow = Selectable<Tables['jobs']>;

const POLL_MS = 1000;
const MAX_RUNNING = 8;
const MAX_WAITING_OUTSIDE = MAX_RUNNING / 2;

/** For code that has only the transaction. The job waits for the next look, which is within a second. */
export async function queueJob(tx: Tx, kind: string, payload: unknown, runAt: number): Promise<void> {
  await tx
    .insertInto('jobs')
    .values({ id: newId(), kind, payload: JSON.stringify(payload ?? null), run_at: runAt, attempts: 0 })
    .execute();
}

export class Jobs {
  readonly #parts: JobParts;
  readonly #kinds = new Map<string, Job>();
  readonly #running = new Set<Promise<void>>();
  readonly #stopping = new AbortController();
  #waitingOutside = 0;
  #polling: Promise<void> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;

  constructor(parts: JobParts) {
    this.#parts = parts;
  }

  /** Queues a job as part of `tx`. */
  async enqueue<Payload>(
    tx: Tx,
    job: Job<Payload> | Pick<Job, 'kind'>,
    payload: Payload,
    delayMs = 0,
  ): Promise<void> {
    await queueJob(tx, job.kind, payload, this.#parts.now() + delayMs);
    if (delayMs === 0) afterCommit(tx, () => this.#poll());
  }

  async start(jobs: Job[]): Promise<void> {
    const { store, now } = this.#parts;
    for (const job of jobs) this.#kinds.set(job.kind, job);
    const recurring = jobs
      .filter((job) => job.everyMs)
      .map(({ kind }) => ({ id: kind, kind, payload: 'null', run_at: now(), attempts: 0 }));
    if (recurring.length > 0) {
      await store.db
        .insertInto('jobs')
        .values(recurring)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
    this.#timer = setInterval(() => this.#poll(), POLL_MS).unref();
    this.#poll();
  }

  /** Runs what is due, and resolves when this server has no job running. */
  async drain(): Promise<void> {
    this.#poll();
    await this.#polling;
    while (this.#running.size > 0) {
      await Promise.all(this.#running);
      await this.#polling;
    }
  }

  /** Aborts running jobs and waits for them. They stay queued. */
  async stop(): Promise<void> {
    clearInterval(this.#timer);
    this.#stopping.abort();
    await this.drain();
  }

  #poll(): void {
    this.#polling = this.#polling
      .then(() => this.#startDue())
      .catch((err: unknown) => this.#parts.log.warn({ err }, 'could not look for jobs'));
  }

  async #startDue(): Promise<void> {
    const { store, now, shutdown } = this.#parts;
    const room = MAX_RUNNING - this.#running.size;
    const kinds = [...this.#kinds.keys()].filter((kind) => this.#hasPlaceFor(kind));
    if (room === 0 || kinds.length === 0 || shutdown.hasBegun || this.#stopping.signal.aborted) return;
    const due = await store.db
      .selectFrom('jobs')
      .leftJoin('leases', (join) =>
        join.on('leases.name', '=', sql`'job:' || jobs.id`).on('leases.expires_at', '>', now()),
      )
      .select(['jobs.id', 'kind'])
      .where('run_at', '<=', now())
      .where('kind', 'in', kinds)
      .where('leases.name', 'is', null)
      .orderBy('run_at')
      .limit(room)
      .execute();
    for (const { id, kind } of due) {
      if (!this.#hasPlaceFor(kind)) return this.#startDue();
      const claim = await store.transact((tx) => this.#claim(tx, id));
      if (claim) this.#track(this.#run(claim.row, claim.lease));
    }
  }

  #hasPlaceFor(kind: string): boolean {
    return !this.#kinds.get(kind)?.waitsOutside || this.#waitingOutside < MAX_WAITING_OUTSIDE;
  }

  async #claim(tx: Tx, id: string): Promise<{ row: JobRow; lease: Lease } | undefined> {
    const lease = await this.#parts.leases.take(tx, `job:${id}`);
    if (!lease) return undefined;
    // Another server may have finished the job between our look and our lease.
    const row = await tx
      .selectFrom('jobs')
      .selectAll()
      .where('id', '=', id)
      .where('run_at', '<=', this.#parts.now())
      .executeTakeFirst();
    if (!row) await lease.release(tx);
    return row && { row, lease };
  }

  #track(run: Promise<void>): void {
    const tracked = run
      .catch((err: unknown) => this.#parts.log.warn({ err }, "could not record a job's end"))
      .finally(() => {
        this.#running.delete(tracked);
        this.#poll();
      });
    this.#running.add(tracked);
    this.#parts.shutdown.waitFor(tracked);
  }

  async #run(row: JobRow, lease: Lease): Promise<void> {
    const { store, now, log } = this.#parts;
    const job = this.#kinds.get(row.kind) as Job<unknown>;
    let next: Partial<JobRow> | undefined;
    if (job.waitsOutside) this.#waitingOutside++;
    try {
      await job.run(JSON.parse(row.payload), AbortSignal.any([lease.signal, this.#stopping.signal]));
      if (job.everyMs) next = { run_at: now() + job.everyMs, attempts: 0, last_error: null };
    } catch (err) {
      log.warn({ err, job: row.kind, attempt: row.attempts + 1 }, 'a job failed and will be retried');
      const backoffMs = Math.min(1000 * 2 ** row.attempts, HOUR);
      next = {
        run_at: now() + backoffMs,
        attempts: row.attempts + 1,
        last_error: messageOf(err).replaceAll('\0', ''),
      };
    }
    if (job.waitsOutside) this.#waitingOutside--;
    await store.transact(async (tx) => {
      if (!(await lease.release(tx))) return;
      if (next) await tx.updateTable('jobs').set(next).where('id', '=', row.id).execute();
      else await tx.deleteFrom('jobs').where('id', '=', row.id).execute();
    });
  }
}
