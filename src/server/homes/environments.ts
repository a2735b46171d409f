// A member's environment is one long-lived sandbox with their home and no checkout. It starts when it is needed.
import { AetherError, hasCode } from '../../common/errors.ts';
import { type Caller, MINUTE } from '../platform/index.ts';
import { DEFAULT_SETTINGS, Supervisor } from '../sandboxes/index.ts';
import { Caches } from './caches.ts';
import type { Parts } from './parts.ts';
import { amendEnvironment, halt, inTurn, readEnvironment, readEnvironments } from './records.ts';
import { type RunSystem, systemOfRun } from './saving.ts';

type Member = Pick<Caller, 'userId'>;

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

  /** The member's environment, started if it is not running. Whoever holds this has all of their home. */
  async open(member: Member): Promise<Supervisor> {
    const { userId } = member;
    const supervisor =
      (await this.ifRunning(member)) ??
      (await inTurn(
        this.#parts,
        userId,
        async (signal) => (await this.ifRunning(member)) ?? this.#start(userId, signal),
      ));
    const now = this.#parts.platform.now();
    const usedAt = (await readEnvironment(this.#parts, userId))?.used_at ?? 0;
    if (now - usedAt > MINUTE) await amendEnvironment(this.#parts, userId, { used_at: now });
    await this.#parts.proxy.ensure();
    return supervisor;
  }

  /** Starts nothing, and does not count as use. */
  async ifRunning({ userId }: Member): Promise<Supervisor | undefined> {
    const { runtime } = this.#parts;
    if ((await readEnvironment(this.#parts, userId))?.state !== 'running') return undefined;
    const connection = await runtime.connect(userId);
    connection?.on('error', () => {}).destroy();
    return connection ? new Supervisor(runtime, userId) : undefined;
  }

  /** Ends its processes. The home and the changes to the system stay. */
  stop({ userId }: Member): Promise<void> {
    return inTurn(this.#parts, userId, () => halt(this.#parts, userId));
  }

  /** What a run of this member's starts from, given the image that its workspace names. */
  systemOfRun(userId: string, image: string | null): Promise<RunSystem> {
    return systemOfRun(this.#parts, userId, image);
  }

  /** The sandboxes that are environments, and so no run's. */
  async sandboxIds(): Promise<string[]> {
    return (await readEnvironments(this.#parts)).map((row) => row.user_id);
  }

  async #start(userId: string, signal: AbortSignal): Promise<Supervisor> {
    const parts = this.#parts;
    const { platform, runtime } = parts;
    await runtime.check();
    await amendEnvironment(parts, userId, { state: 'starting', detail: null, used_at: platform.now() });
    const supervisor = new Supervisor(runtime, userId);
    try {
      await runtime.start({
        id: userId,
        objectsDir: null,
        homeOf: userId,
        outbound: true,
        settings: DEFAULT_SETTINGS,
        system: 'writable',
        signal,
        onProgress: (detail) =>
          void amendEnvironment(parts, userId, { detail }).catch((err: unknown) =>
            platform.log.warn({ err }, "could not record an environment's progress"),
          ),
      });
      await supervisor.ask('shells', {}, answerLimit());
    } catch (error) {
      const complaint = await runtime.complaint(userId);
      await halt(parts, userId);
      if (!complaint || !hasCode(error, 'unavailable')) throw error;
      throw new AetherError('unavailable', `Your environment did not start: ${complaint}`, {
        cause: error,
        remedy: 'If a change to its system broke it, reset it with `aether env reset`. Your home is kept.',
      });
    }
    await amendEnvironment(parts, userId, { state: 'running', detail: null });
    return supervisor;
  }
}
