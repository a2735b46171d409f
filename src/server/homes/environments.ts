// A member's environment is one long-lived sandbox with their home and no checkout. It starts when it is needed.
import { AetherError, hasCode } from '../../common/errors.ts';
import { homeIdOf, type Membership } from '../access/index.ts';
import { MINUTE } from '../platform/index.ts';
import { DEFAULT_SETTINGS, Supervisor } from '../sandboxes/index.ts';
import { Caches } from './caches.ts';
import type { Parts } from './parts.ts';
import { amendEnvironment, halt, inTurn, readEnvironment, readEnvironments } from './records.ts';
import { type RunSystem, systemOfRun } from './saving.ts';

const ANSWER_MS = 30_000;

export function answerLimit(): AbortSignal {
  return AbortSignal.timeout(ANSWER_MS);
}

export class Environments {
  readonly caches: Caches;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.caches = new Caches(parts.platform);
    this.#parts = parts;
  }

  homeIdOf(member: Membership): Promise<string> {
    return homeIdOf(this.#parts.platform.store.db, member);
  }

  /** The member's environment, started if it is not running. Whoever holds this has all of their home. */
  async open(member: Membership): Promise<Supervisor> {
    const homeId = await this.homeIdOf(member);
    const supervisor =
      (await this.ifRunning(homeId)) ??
      (await inTurn(
        this.#parts,
        homeId,
        async (signal) => (await this.ifRunning(homeId)) ?? this.#start(homeId, signal),
      ));
    const now = this.#parts.platform.now();
    const usedAt = (await readEnvironment(this.#parts, homeId))?.used_at ?? 0;
    if (now - usedAt > MINUTE) await amendEnvironment(this.#parts, homeId, { used_at: now });
    await this.#parts.proxy.ensure();
    return supervisor;
  }

  /** Starts nothing, and does not count as use. */
  async ifRunning(homeId: string): Promise<Supervisor | undefined> {
    const { runtime } = this.#parts;
    if ((await readEnvironment(this.#parts, homeId))?.state !== 'running') return undefined;
    const connection = await runtime.connect(homeId);
    connection?.on('error', () => {}).destroy();
    return connection ? new Supervisor(runtime, homeId) : undefined;
  }

  /** Ends its processes. The home and the changes to the system stay. */
  stop(homeId: string): Promise<void> {
    return inTurn(this.#parts, homeId, () => halt(this.#parts, homeId));
  }

  /** What a run with this home starts from, given the image that its workspace names. */
  systemOfRun(homeId: string, image: string | null): Promise<RunSystem> {
    return systemOfRun(this.#parts, homeId, image);
  }

  /** The sandboxes that are environments, and so no run's. */
  async sandboxIds(): Promise<string[]> {
    return (await readEnvironments(this.#parts)).map((row) => row.home_id);
  }

  async #start(homeId: string, signal: AbortSignal): Promise<Supervisor> {
    const parts = this.#parts;
    const { platform, runtime } = parts;
    await runtime.check();
    await amendEnvironment(parts, homeId, { state: 'starting', detail: null, used_at: platform.now() });
    const supervisor = new Supervisor(runtime, homeId);
    try {
      await runtime.start({
        id: homeId,
        objectsDir: null,
        homeOf: homeId,
        outbound: true,
        settings: DEFAULT_SETTINGS,
        system: 'writable',
        signal,
        onProgress: (detail) =>
          void amendEnvironment(parts, homeId, { detail }).catch((err: unknown) =>
            platform.log.warn({ err }, "could not record an environment's progress"),
          ),
      });
      await supervisor.ask('shells', {}, answerLimit());
    } catch (error) {
      const complaint = await runtime.complaint(homeId);
      await halt(parts, homeId);
      if (!complaint || !hasCode(error, 'unavailable')) throw error;
      throw new AetherError('unavailable', `Your environment did not start: ${complaint}`, {
        cause: error,
        remedy: 'If a change to its system broke it, reset it with `aether env reset`. Your home is kept.',
      });
    }
    await amendEnvironment(parts, homeId, { state: 'running', detail: null });
    return supervisor;
  }
}
