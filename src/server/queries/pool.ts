import { join } from 'node:path';
import { AetherError } from '../../common/errors.ts';
import {
  type TaskInput,
  type TaskName,
  type TaskOutput,
  TEMPORARY_IDLE_MINUTES,
} from '../../common/results/tasks.ts';
import { type Caller, MINUTE, type Platform } from '../platform/index.ts';
import { cancelled, type TaskOptions, Worker } from './worker.ts';

const IDLE_MS = 5 * MINUTE;
/** Most tasks take less than starting a worker does, so a new task waits this long for a busy one. */
const PATIENCE_MS = 200;
const MAX_WAITING_PER_MEMBER = 200;

/** Tasks that are soon over and run only Aether's own SQL. They need no worker of the member's own. */
const BRIEF: ReadonlySet<TaskName> = new Set(['rows', 'summary', 'pivot', 'aggregate']);

interface Claim {
  memberId: string;
  /** Whose workers will do. A new worker becomes the first one's. */
  owners: string[];
  isBrief: boolean;
  /** Tasks with the same home go to the same worker, which holds their temporary tables. */
  home?: string;
}

interface Slot {
  worker: Worker;
  /** A member, or an org for a worker that only reads results. It never changes. */
  owner: string;
  busyWith?: Claim;
  /** Until when it may hold temporary tables, by their home. */
  homes: Map<string, number>;
  /** When it last became busy or idle. */
  since: number;
  idleTimer?: NodeJS.Timeout;
}

interface Waiter extends Claim {
  grant(slot: Slot): void;
  refuse(error: unknown): void;
}

/** Hands tasks to worker processes, starting them as needed up to a cap, and ending those left idle. */
export class Pool {
  readonly #platform: Pick<Platform, 'config' | 'distDir' | 'blobs'>;
  readonly #slots = new Set<Slot>();
  readonly #waiting = new Set<Waiter>();
  #retry: NodeJS.Timeout | undefined;
  #isStopped = false;
  /** For the visitors of public links, who so can never take a member's worker. There, a link counts as a member. */
  #annex: Pool | undefined;

  constructor(platform: Pick<Platform, 'config' | 'distDir' | 'blobs'>) {
    this.#platform = platform;
  }

  async run<Name extends TaskName>(
    caller: Pick<Caller, 'userId' | 'orgId' | 'publicLinkId'>,
    name: Name,
    input: TaskInput<Name>,
    options: Omit<TaskOptions, 'timeoutSeconds'> & { timeoutSeconds?: number; home?: string },
  ): Promise<TaskOutput<Name>> {
    if (caller.publicLinkId && !this.#isStopped) {
      const { config } = this.#platform;
      const workers = Math.max(2, Math.floor(config.workers / 2));
      this.#annex ??= new Pool({ ...this.#platform, config: { ...config, workers } });
      const visitors = { orgId: caller.orgId, userId: `${caller.userId}/${caller.publicLinkId}` };
      return this.#annex.run(visitors, name, input, options);
    }
    const memberId = `${caller.orgId}/${caller.userId}`;
    const isBrief = BRIEF.has(name);
    const claim = {
      memberId,
      isBrief,
      home: options.home,
      owners: isBrief ? [caller.orgId, memberId] : [memberId],
    };
    const slot = await this.#acquire(claim, options.signal);
    try {
      const timeoutSeconds = options.timeoutSeconds ?? this.#platform.config.queryTimeoutSeconds;
      return await slot.worker.run(name, input, { ...options, timeoutSeconds });
    } finally {
      this.#release(slot);
    }
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#retry);
    for (const waiter of this.#waiting) waiter.refuse(stopping());
    await Promise.all([
      this.#annex?.stop(),
      ...[...this.#slots].map(({ worker }) => worker.stop(stopping())),
    ]);
  }

  #acquire(claim: Claim, signal: AbortSignal): Promise<Slot> {
    if (signal.aborted) throw cancelled();
    if (this.#isStopped) throw stopping();
    if (
      [...this.#waiting].filter(({ memberId }) => memberId === claim.memberId).length >=
      MAX_WAITING_PER_MEMBER
    ) {
      throw new AetherError('rate_limited', 'You have too many queries waiting.', {
        remedy: 'Let some finish first.',
      });
    }
    return new Promise((resolve, reject) => {
      const onAbort = (): void => waiter.refuse(cancelled());
      const leaving =
        <Value>(settle: (value: Value) => void) =>
        (value: Value): void => {
          this.#waiting.delete(waiter);
          signal.removeEventListener('abort', onAbort);
          settle(value);
        };
      const waiter: Waiter = { ...claim, grant: leaving(resolve), refuse: leaving(reject) };
      signal.addEventListener('abort', onAbort);
      this.#waiting.add(waiter);
      this.#dispatch();
    });
  }

  #release(slot: Slot): void {
    const now = performance.now();
    if (slot.busyWith?.home) slot.homes.set(slot.busyWith.home, now + TEMPORARY_IDLE_MINUTES * MINUTE);
    for (const [home, until] of slot.homes) if (until < now) slot.homes.delete(home);
    slot.busyWith = undefined;
    slot.since = now;
    const idleMs = Math.max(IDLE_MS, neededUntil(slot) - now);
    if (slot.worker.isAlive) slot.idleTimer = setTimeout(() => this.#end(slot), idleMs).unref();
    else this.#end(slot);
    this.#dispatch();
  }

  #dispatch(): void {
    clearTimeout(this.#retry);
    for (const waiter of this.#waiting) {
      try {
        const slot = this.#slotFor(waiter);
        if (!slot) continue;
        clearTimeout(slot.idleTimer);
        slot.busyWith = waiter;
        slot.since = performance.now();
        waiter.grant(slot);
      } catch (error) {
        waiter.refuse(error);
      }
    }
    if (this.#waiting.size > 0) this.#retry = setTimeout(() => this.#dispatch(), PATIENCE_MS / 4);
  }

  #slotFor(claim: Claim): Slot | undefined {
    const size = this.#platform.config.workers;
    const slots = [...this.#slots];
    const busy = slots.flatMap(({ busyWith }) => busyWith ?? []);
    // One member cannot take more than half, and long queries leave one worker for grids and charts.
    const alike = busy.filter(({ isBrief }) => isBrief === claim.isBrief);
    if (alike.filter(({ memberId }) => memberId === claim.memberId).length >= size / 2) return undefined;
    if (!claim.isBrief && alike.length >= Math.max(1, size - 1)) return undefined;

    const suitable = slots.filter(({ owner, worker }) => worker.isAlive && claim.owners.includes(owner));
    const { home } = claim;
    const holder = home && suitable.find(({ homes, busyWith }) => homes.has(home) || busyWith?.home === home);
    if (holder) return holder.busyWith ? undefined : holder;
    // Other work is kept off a worker that holds temporary tables, where there is a choice.
    const [free] = suitable.filter(({ busyWith }) => !busyWith).sort((a, b) => a.homes.size - b.homes.size);
    if (free) return free;
    if (suitable.some(({ since }) => performance.now() - since < PATIENCE_MS)) return undefined;
    if (slots.length >= size) {
      const [leastNeeded] = slots
        .filter(({ busyWith }) => !busyWith)
        .sort((a, b) => neededUntil(a) - neededUntil(b));
      if (!leastNeeded) return undefined;
      this.#end(leastNeeded);
    }
    return this.#start(claim.owners[0] ?? claim.memberId);
  }

  #start(owner: string): Slot {
    const { distDir, blobs, config } = this.#platform;
    const settings = { directory: blobs.scratchPath(), memoryBytes: config.workerMemoryBytes };
    const slot = {
      worker: new Worker(join(distDir, 'worker.js'), settings),
      owner,
      homes: new Map(),
      since: performance.now(),
    };
    this.#slots.add(slot);
    void slot.worker.ended.then(() => this.#end(slot));
    return slot;
  }

  #end(slot: Slot): void {
    clearTimeout(slot.idleTimer);
    this.#slots.delete(slot);
    slot.worker.kill();
  }
}

function neededUntil({ since, homes }: Slot): number {
  return Math.max(since, ...homes.values());
}

function stopping(): AetherError {
  return new AetherError('unavailable', 'The server is shutting down.', {
    remedy: 'Try again once it is back.',
  });
}
