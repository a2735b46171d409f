// Keeps workspaces in step with the remotes that they follow.
import { setTimeout as pause } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { AetherError } from '../../common/errors.ts';
import type { Resources } from '../access/index.ts';
import { notify } from '../inbox/index.ts';
import {
  type Call,
  type Job,
  type Lease,
  MINUTE,
  type Platform,
  publicError,
  type Tx,
} from '../platform/index.ts';
import { refsOf } from './history.ts';
import {
  isUnreviewed,
  leaseNameOf,
  type MirrorRecord,
  readMirror,
  saveMirror,
  selectMirrors,
} from './mirror-records.ts';
import { applyRefs, downloadRefs, fetchedRevision } from './mirror-refs.ts';
import { routeOf, whileWatched } from './remote-copy.ts';
import { type Repositories, refuseSecondOfName } from './repositories.ts';
import type { MirrorRow } from './tables.ts';

const LAUNCH_WAIT_MS = 3000;
const MAX_FETCH_MS = 30 * MINUTE;
const LEASE_RETRY_MS = 250;
const TIMED_FETCHES_AT_ONCE = 4;

export class Mirrors {
  readonly #platform: Platform;
  readonly #resources: Resources;
  readonly #repositories: Repositories;
  readonly #stopping = new AbortController();
  /** For each workspace, the last fetch in line, and the one that has not begun yet. */
  readonly #last = new Map<string, Promise<void>>();
  readonly #waiting = new Map<string, Promise<void>>();

  readonly job: Job = {
    kind: 'repositories.mirror',
    everyMs: MINUTE,
    run: (_, signal) => this.#fetchDue(signal),
  };

  constructor(platform: Platform, resources: Resources, repositories: Repositories) {
    this.#platform = platform;
    this.#resources = resources;
    this.#repositories = repositories;
  }

  /** Whether a fetch that began after this call ended within `ms`. If not, it goes on. Its outcome is stored. */
  async fetchWithin(id: string, ms: number, outer = this.#stopping.signal): Promise<boolean> {
    const over = new AbortController();
    const abort = (): void => over.abort();
    outer.throwIfAborted();
    outer.addEventListener('abort', abort);
    const fetched = this.#fetchSoon(id).then(() => true);
    return Promise.race([fetched, pause(ms, false, { signal: over.signal })]).finally(() => {
      outer.removeEventListener('abort', abort);
      abort();
    });
  }

  async isMirror(id: string): Promise<boolean> {
    return (await readMirror(this.#platform.store.db, id))?.state === 'ready';
  }

  /** The address that a workspace follows. */
  async locationOf(id: string): Promise<string | undefined> {
    return (await readMirror(this.#platform.store.db, id))?.location;
  }

  /**
   * Makes an empty workspace that follows a remote, with the caller's account there, and applies nothing until what
   * it fetched has been accepted. The address passes no guard, so it must be at a host that the server's settings name.
   */
  async importForReview(
    { caller, transact }: Pick<Call, 'caller' | 'transact'>,
    { name, location, branch }: { name: string; location: string; branch: string },
  ): Promise<string> {
    const remote = { kind: 'http', location, authorization: null, lenderId: caller.userId } as const;
    const id = await transact(async (tx) => {
      const id = await this.#repositories.insert(tx, caller, name);
      await refuseSecondOfName(tx, caller, id);
      await this.#repositories.change(tx, id, { remote_url: location, base_branch: branch });
      await saveMirror(this.#platform, tx, { id, remote, author: { platformAdmin: true } });
      await tx.updateTable('workspace_mirrors').set({ is_unreviewed: 1 }).where('id', '=', id).execute();
      return id;
    });
    void this.#fetchSoon(id);
    return id;
  }

  /** Fetches before a launch, briefly. Gives notices for the run if its base may be behind the remote. */
  async freshen(id: string): Promise<string[]> {
    const { db } = this.#platform.store;
    if (!(await this.isMirror(id))) return [];
    const inTime = await this.fetchWithin(id, LAUNCH_WAIT_MS);
    const cause = inTime ? troubleOf(await readMirror(db, id)) : 'The remote was slow to answer.';
    return cause ? [`This run may have started behind the workspace's remote. ${cause}`] : [];
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#last.values());
  }

  async #fetchDue(signal: AbortSignal): Promise<void> {
    const { store, now } = this.#platform;
    const mirrors = await selectMirrors(store.db)
      .where('trashed_at', 'is', null)
      .orderBy('tried_at')
      .execute();
    const due = mirrors.filter((row) => (row.tried_at ?? 0) + row.interval_minutes * MINUTE <= now());
    const work = async (): Promise<void> => {
      for (let next = due.shift(); next; next = due.shift()) await this.fetchWithin(next.id, MINUTE, signal);
    };
    await Promise.all(Array.from({ length: TIMED_FETCHES_AT_ONCE }, work));
  }

  /** Fetches take turns. All who ask during one share the next. */
  #fetchSoon(id: string): Promise<void> {
    const waiting = this.#waiting.get(id);
    if (waiting) return waiting;
    const next: Promise<void> = Promise.resolve(this.#last.get(id))
      .then(() => {
        this.#waiting.delete(id);
        return this.#fetchUnderLease(id);
      })
      .catch((err: unknown) => {
        if (!this.#stopping.signal.aborted) this.#platform.log.warn({ err, id }, 'could not record a fetch');
      })
      .finally(() => this.#last.get(id) === next && this.#last.delete(id));
    this.#waiting.set(id, next);
    this.#last.set(id, next);
    return next;
  }

  async #fetchUnderLease(id: string): Promise<void> {
    const { store } = this.#platform;
    this.#stopping.signal.throwIfAborted();
    const mirror = await readMirror(store.db, id);
    if (mirror?.state !== 'ready') return;
    const lease = await this.#begin(id);
    let outcome: Partial<MirrorRow> = {};
    try {
      outcome = await this.#fetch(mirror, AbortSignal.any([lease.signal, this.#stopping.signal]));
    } finally {
      await store.transact(async (tx) => {
        if (await lease.release(tx)) await this.#record(tx, mirror, outcome);
      });
    }
  }

  /** Waits for another server's fetch, if there is one. */
  async #begin(id: string): Promise<Lease> {
    const { store, leases, now } = this.#platform;
    for (;;) {
      const lease = await store.transact(async (tx) => {
        const taken = await leases.take(tx, leaseNameOf(id));
        if (!taken) return undefined;
        await tx.updateTable('workspace_mirrors').set({ tried_at: now() }).where('id', '=', id).execute();
        await this.#resources.signal(tx, id);
        return taken;
      });
      if (lease) return lease;
      await pause(LEASE_RETRY_MS, undefined, { signal: this.#stopping.signal });
    }
  }

  async #fetch(mirror: MirrorRecord, outer: AbortSignal): Promise<Partial<MirrorRow>> {
    const { store, log, now } = this.#platform;
    const repository = await this.#repositories.open(mirror.id);
    const startedAt = now();
    const stillWanted = async (): Promise<MirrorRecord> => {
      const current = await readMirror(store.db, mirror.id);
      if (now() - startedAt > MAX_FETCH_MS)
        throw new AetherError('timed_out', 'The fetch took over 30 minutes.');
      if (current?.sealed_remote === mirror.sealed_remote && current.trashed_at === null) return current;
      throw new AetherError('cancelled', 'The fetch was cancelled.');
    };
    try {
      const source = {
        id: mirror.id,
        sealedRemote: mirror.sealed_remote,
        platformAdmin: mirror.set_by_platform_admin === 1,
      };
      await whileWatched(repository, stillWanted, outer, async (signal) =>
        downloadRefs(
          repository,
          await routeOf(this.#platform, source, this.#repositories.lender, signal),
          signal,
        ),
      );
      const current = await stillWanted();
      const base = current.base_branch;
      const fetched = { fetched_at: startedAt, failure_message: null, failure_remedy: null };
      if (isUnreviewed(current))
        return { ...fetched, rewrite_commit: await fetchedRevision(repository, base) };
      const before = await refsOf(repository);
      const rewrite = await applyRefs(repository, base).finally(async () => {
        if (!isDeepStrictEqual(before, await refsOf(repository)))
          await this.#repositories.followRefs(mirror.id);
      });
      return { ...fetched, rewrite_commit: rewrite };
    } catch (thrown) {
      outer.throwIfAborted();
      const { message, remedy = null } = publicError(thrown, log);
      return { failure_message: message, failure_remedy: remedy };
    }
  }

  async #record(tx: Tx, mirror: MirrorRecord, outcome: Partial<MirrorRow>): Promise<void> {
    const { id, sealed_remote, is_unreviewed } = mirror;
    await this.#resources.signal(tx, id);
    const recorded = await tx
      .updateTable('workspace_mirrors')
      .set({ id, ...outcome })
      .where((where) => where.and({ id, sealed_remote, is_unreviewed }))
      .returning('id')
      .executeTakeFirst();
    if (!recorded || !outcome.rewrite_commit || mirror.rewrite_commit || isUnreviewed(mirror)) return;
    const notice = { userId: mirror.owner_id, kind: 'mirror_rewritten', resourceId: id } as const;
    await notify(tx, notice, this.#platform.now());
  }
}

function troubleOf(mirror: MirrorRecord | undefined): string | null {
  if (mirror?.failure_message) return mirror.failure_message;
  return mirror?.rewrite_commit ? `A rewrite of ${mirror.base_branch} waits for an admin.` : null;
}
