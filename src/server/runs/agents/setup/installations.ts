// Installs and updates of an agent in a member's home. Each runs on an errand, one at a time, and outlasts its request.
import { setTimeout as delay } from 'node:timers/promises';
import type { ProfileName } from '../../../../common/agents/profiles.ts';
import { AetherError } from '../../../../common/errors.ts';
import { withoutEscapeSequences } from '../../../../common/escape-sequences.ts';
import type { Installation } from '../../../../common/operations/agent-setup.ts';
import type { SandboxSettings } from '../../../../common/operations/sandboxes.ts';
import type { Requests } from '../../../../common/supervisor/protocol.ts';
import { homeIdOf } from '../../../access/index.ts';
import {
  afterCommit,
  type Db,
  HOUR,
  iso,
  type Lease,
  MINUTE,
  type Tables,
  type Tx,
} from '../../../platform/index.ts';
import { DEFAULT_SETTINGS, sandboxSettingsOf } from '../../../sandboxes/index.ts';
import { within } from '../../deadlines.ts';
import { isDiskLow, refuseIfDiskIsLow } from '../../driving/checkouts.ts';
import { asRunsOf, type ErrandParts, onErrand } from './errands.ts';

const UPDATE_EVERY_MS = 6 * HOUR;
/** A launch then goes on with the version that is there. The update goes on too. */
const LAUNCH_WAITS_MS = 10_000;
const LIMIT_MINUTES = 20;
const KEPT_OUTPUT_LENGTH = 32_000;
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const STORE_EVERY_MS = 300;
const INTERRUPTED = 'The server stopped before it had finished.';

interface Subject {
  homeId: string;
  profile: ProfileName;
}

interface Order extends Subject, Pick<Requests['install'], 'adds'> {
  settings: SandboxSettings;
}

function leaseOf({ homeId, profile }: Subject): string {
  return `agent-installation:${homeId}:${profile}`;
}

function rowOf(db: Db, { homeId, profile }: Subject): Promise<Tables['agent_installations'] | undefined> {
  const query = db.selectFrom('agent_installations').selectAll();
  return query.where('home_id', '=', homeId).where('profile', '=', profile).executeTakeFirst();
}

export class Installations {
  readonly #parts: ErrandParts;
  readonly #running = new Map<string, Promise<void>>();
  readonly #stopping = new AbortController();

  constructor(parts: ErrandParts) {
    this.#parts = parts;
  }

  async read(db: Db, subject: Subject): Promise<Installation> {
    // Before and after the row, since an installation may begin or end in between.
    const isHeld = (): Promise<boolean> => this.#parts.platform.leases.isHeld(db, leaseOf(subject));
    const wasHeld = await isHeld();
    const row = await rowOf(db, subject);
    const isLost = row?.state === 'running' && !wasHeld && !(await isHeld());
    return {
      profile: subject.profile,
      state: isLost ? 'failed' : (row?.state ?? 'none'),
      isUpdate: row?.is_update === 1,
      startedAt: row ? iso(row.started_at) : null,
      output: row?.output ?? '',
      problem: isLost ? INTERRUPTED : (row?.problem ?? null),
    };
  }

  async install(tx: Tx, subject: Subject, withAdapter: boolean): Promise<void> {
    refuseIfDiskIsLow(this.#parts);
    const adds = withAdapter ? 'agent-and-adapter' : 'agent';
    if (await this.#begin(tx, { ...subject, adds, settings: DEFAULT_SETTINGS })) return;
    throw new AetherError('conflict', `${subject.profile} is being installed or updated already.`, {
      remedy: `Try again when \`aether agents installation ${subject.profile}\` shows that it has ended.`,
    });
  }

  /** Never throws. The update reaches no host that the run itself could not. */
  async updateIfDue(
    run: { id: string; org_id: string; owner_id: string; workspace_id: string },
    signal: AbortSignal,
    onWait: () => void,
  ): Promise<void> {
    const { store, log } = this.#parts.platform;
    try {
      const homeId = await homeIdOf(store.db, { userId: run.owner_id, orgId: run.org_id });
      const profile = await this.#dueFor(store.db, run.id, homeId);
      if (!profile || isDiskLow(this.#parts)) return;
      const { network, allowlist } = await sandboxSettingsOf(store.db, run.workspace_id);
      if (network === 'off') return;
      const settings = { ...DEFAULT_SETTINGS, network, allowlist };
      const order = { homeId, profile, adds: 'nothing', settings } as const;
      if (
        !(await store.transact(
          async (tx) => (await this.#dueFor(tx, run.id, homeId)) && this.#begin(tx, order),
        ))
      )
        return;
      onWait();
      await within(null, signal, (waiting) =>
        Promise.race([
          this.#running.get(leaseOf(order)),
          delay(LAUNCH_WAITS_MS, undefined, { signal: waiting }),
        ]),
      );
    } catch (err) {
      if (!signal.aborted) log.warn({ err, run: run.id }, 'could not update an agent');
    }
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#running.values());
  }

  /** All that a launch costs when no update is due. */
  async #dueFor(db: Db, runId: string, homeId: string): Promise<ProfileName | undefined> {
    const row = await db
      .selectFrom('run_launches')
      .leftJoin('agent_installations as last', (join) =>
        join.onRef('last.profile', '=', 'run_launches.profile').on('last.home_id', '=', homeId),
      )
      .select(['run_launches.profile', 'last.started_at'])
      .where('run_id', '=', runId)
      .executeTakeFirst();
    const isDue = (row?.started_at ?? 0) <= this.#parts.platform.now() - UPDATE_EVERY_MS;
    return (isDue && row?.profile) || undefined;
  }

  /** False if one is under way. */
  async #begin(tx: Tx, order: Order): Promise<boolean> {
    const { leases, now, log } = this.#parts.platform;
    const name = leaseOf(order);
    const lease = await leases.take(tx, name);
    if (!lease) return false;
    const is_update = Number(order.adds === 'nothing');
    const begun = { state: 'running', is_update, started_at: now(), output: '', problem: null } as const;
    await tx
      .insertInto('agent_installations')
      .values({ home_id: order.homeId, profile: order.profile, ...begun })
      .onConflict((conflict) => conflict.columns(['home_id', 'profile']).doUpdateSet(begun))
      .execute();
    afterCommit(tx, () => {
      const running = this.#carryOut(order, lease)
        .catch((err: unknown) => log.warn({ err }, "could not record an installation's end"))
        .finally(() => this.#running.get(name) === running && this.#running.delete(name));
      this.#running.set(name, running);
    });
    return true;
  }

  async #carryOut(order: Order, lease: Lease): Promise<void> {
    const { store, log } = this.#parts.platform;
    const stopped = AbortSignal.any([lease.signal, this.#stopping.signal]);
    let printed = '';
    const save = (tx: Tx, end?: Pick<Tables['agent_installations'], 'state' | 'problem'>): Promise<unknown> =>
      tx
        .updateTable('agent_installations')
        .set({ output: withoutEscapeSequences(printed).replace(/[^\P{Cc}\n\t]/gu, ''), ...end })
        .where('home_id', '=', order.homeId)
        .where('profile', '=', order.profile)
        .execute();
    let timer: NodeJS.Timeout | undefined;
    const hear = (text: string): void => {
      printed = (printed + text).slice(-KEPT_OUTPUT_LENGTH);
      timer ??= setTimeout(() => {
        timer = undefined;
        store
          .transact(save)
          .catch((err: unknown) => log.warn({ err }, "could not store an installation's output"));
      }, STORE_EVERY_MS);
    };
    const problem = await this.#attempt(order, hear, stopped);
    clearTimeout(timer);
    await store.transact(async (tx) => {
      if (await lease.release(tx)) await save(tx, { state: problem ? 'failed' : 'done', problem });
    });
  }

  /** Gives why it failed, or null. */
  async #attempt(
    { homeId, profile, adds, settings }: Order,
    hear: (text: string) => void,
    stopped: AbortSignal,
  ): Promise<string | null> {
    const onProgress = (line: string): void => hear(`${line}\n`);
    let isLate = false;
    try {
      const spec = { ...(await asRunsOf(this.#parts, homeId)), outbound: true, settings, onProgress };
      await within(LIMIT_MINUTES * MINUTE, stopped, (limit) =>
        onErrand(this.#parts, spec, limit, async (supervisor) => {
          const decoder = new TextDecoder();
          for await (const bytes of supervisor.stream('install', { profile, adds }, MAX_OUTPUT_BYTES, limit))
            hear(decoder.decode(bytes, { stream: true }));
        }).finally(() => {
          isLate = limit.aborted;
        }),
      );
      return null;
    } catch (error) {
      if (stopped.aborted) return INTERRUPTED;
      if (isLate) return `It took over ${LIMIT_MINUTES} minutes, and was stopped.`;
      if (error instanceof AetherError) return [error.message, error.remedy].filter(Boolean).join(' ');
      this.#parts.platform.log.warn({ err: error }, 'could not install an agent');
      return "The sandbox failed. The server's log says why.";
    }
  }
}
