// Who may fetch and push, what they are shown, and what is recorded: the same over HTTP and over SSH.
import { AetherError } from '../../common/errors.ts';
import { type AuditRecord, type Caller, type Gate, may, type Platform } from '../platform/index.ts';
import type { Bytes } from './git.ts';
import { refsOf } from './history.ts';
import { NO_COMMIT } from './packet-lines.ts';
import type { Repositories } from './repositories.ts';
import {
  advertise,
  negotiateFetch,
  type RefUpdate,
  readPush,
  type Service,
  type Session,
} from './transfer.ts';

interface Parts {
  platform: Platform;
  gate: Gate;
  repositories: Repositories;
}

interface Request {
  /** The workspace's. */
  id: string;
  service: Service;
  /** The client's `Git-Protocol` header, or its `GIT_PROTOCOL` variable. */
  protocol: string | undefined;
  signal: AbortSignal;
}

/** A request that has been let in. */
export interface Visit extends Session, Pick<Request, 'id' | 'service'> {
  caller: Caller;
}

const NEEDS = {
  'upload-pack': { action: 'view', operation: 'git.fetch' },
  'receive-pack': { action: 'push', operation: 'git.push' },
} as const;

/** The most that a fetch may say of what it has and wants. */
export const MAX_LIST_BYTES = 32 * 1024 * 1024;
const MAX_AUDITED_REFS = 100;

export class GitDoor {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async admit(caller: Caller, { id, service, protocol, signal }: Request): Promise<Visit> {
    const { repositories } = this.#parts;
    await this.confirm(caller, { id, service });
    const { state } = await repositories.get(id);
    if (state !== 'ready') {
      const cause = state === 'importing' ? 'is still being imported' : 'could not be imported';
      throw new AetherError('conflict', `The workspace ${cause}.`, { remedy: 'See its page in Aether.' });
    }
    const version2 = protocol?.split(':').includes('version=2') ?? false;
    const [repository, hiddenBranches] = await Promise.all([
      repositories.open(id),
      repositories.hiddenFrom(caller, id),
    ]);
    return { id, service, caller, repository, hiddenBranches, version2, signal };
  }

  /** Throws unless the caller has the permission now. */
  confirm(caller: Caller, { id, service }: Pick<Request, 'id' | 'service'>): Promise<void> {
    const { action, operation } = NEEDS[service];
    return this.#parts.gate.authorize(caller, [may(action, 'workspace', id)], operation);
  }

  /** A whole fetch or push, over a stream that stays open in both directions. */
  async *converse(visit: Visit, input: Bytes): Bytes {
    if (visit.service === 'upload-pack') return yield* negotiateFetch(limited(input), visit);
    yield* advertise(visit.service, visit);
    yield* this.receive(visit, input);
  }

  /**
   * A push is audited before git sees it, so that no crash can leave a moved ref unaudited. What git then
   * refuses gets a second entry. The client finishes only when the answer ends, after all is recorded.
   */
  async *receive(visit: Visit, request: Bytes): Bytes {
    const { repositories } = this.#parts;
    const { updates, apply } = await readPush(request, visit, await repositories.mirroredBase(visit.id));
    // Before a large push, git sends an empty one to see whether it will be let in.
    if (updates.length === 0) return;
    await this.audit(visit, 'done', updates);
    try {
      yield* apply();
    } finally {
      const refs = await refsOf(visit.repository);
      const refused = updates.filter(({ ref, to }) => (refs.get(ref) ?? NO_COMMIT) !== to);
      if (refused.length > 0) await this.audit(visit, 'refused', refused);
      if (refused.length < updates.length) await repositories.followRefs(visit.id);
    }
  }

  audit(
    { caller, service, id }: Visit,
    outcome: AuditRecord['outcome'],
    updates?: RefUpdate[],
  ): Promise<void> {
    const { platform, gate } = this.#parts;
    const details = updates && { count: updates.length, refs: updates.slice(0, MAX_AUDITED_REFS) };
    const record = { actor: caller, operation: NEEDS[service].operation, outcome, targetId: id };
    return platform.store.transact((tx) => gate.audit(tx, { ...record, details }));
  }
}

/** Refuses a list of commits that goes on and on. */
export async function* limited(list: Bytes): Bytes {
  let size = 0;
  for await (const chunk of list) {
    size += chunk.length;
    if (size > MAX_LIST_BYTES) throw new AetherError('too_large', 'The request is too large once unpacked.');
    yield chunk;
  }
}
