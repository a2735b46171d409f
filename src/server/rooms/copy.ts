import * as Y from 'yjs';
import { formatBytes } from '../../common/bytes.ts';
import { AetherError } from '../../common/errors.ts';
import { type Impact, impactOf } from './impact.ts';
import type { FollowUp, RoomKind } from './kind.ts';

export const MAX_ROOM_BYTES = 32 * 2 ** 20;

export interface Checked {
  updates: Uint8Array[];
  isRepaired: boolean;
  impacts: Impact[];
  followUps: FollowUp[];
}

/**
 * This server's copy of a room's document, and what has changed in it since the last commit.
 * Yjs cannot roll back, so a copy whose changes will not be committed is thrown away.
 */
export class Copy {
  readonly doc = new Y.Doc();
  /** Whether the document holds anything that is not committed. Whoever commits clears it. */
  isAhead = false;
  readonly #kind: RoomKind;
  #changes: { update: Uint8Array; transaction: Y.Transaction }[] = [];
  #followUps: FollowUp[] = [];
  #isRecording = true;

  constructor(kind: RoomKind, stored: Uint8Array[]) {
    this.#kind = kind;
    kind.open?.(this.doc);
    this.#applyAll(stored);
    this.doc.on('afterTransaction', (transaction) => {
      if (this.#isRecording && kind.followers)
        this.#followUps.push(...kind.followers.flatMap((follower) => follower(transaction) ?? []));
    });
    this.doc.on('update', (update: Uint8Array, _origin, _doc, transaction) => {
      if (!this.#isRecording) return;
      this.#changes.push({ update, transaction });
      this.isAhead = true;
    });
  }

  /** Applies updates that are already stored. */
  catchUp(updates: Uint8Array[]): void {
    this.#isRecording = false;
    this.#applyAll(updates);
    this.#isRecording = true;
  }

  /** Applies clients' updates. Follow it with `check`. */
  receive(updates: Uint8Array[]): void {
    this.#applyAll(updates);
    // Yjs would hold such an update silently, and apply it, unchecked, once the missing one arrived.
    if (this.doc.store.pendingStructs || this.doc.store.pendingDs) {
      throw new AetherError('edit_refused', 'This edit builds on one that the server does not have.');
    }
  }

  /**
   * Inspects the changes, and returns them with any repairs; `isRepaired` if there were some.
   * `sizeAtMost` is a cheap upper bound for the stored document, so that only a large one is ever measured.
   */
  check(sizeAtMost: number): Checked {
    const changes = [...this.#changes];
    const impacts = changes.map(({ transaction }) => impactOf(this.#kind, this.doc, transaction));
    this.doc.transact(() => {
      for (const { transaction } of changes) this.#kind.inspect(this.doc, transaction);
    });
    const updates = this.#changes.map((change) => change.update);
    const added = updates.reduce((sum, update) => sum + update.length, 0);
    if (sizeAtMost + added > MAX_ROOM_BYTES && this.state().length > MAX_ROOM_BYTES) {
      throw new AetherError(
        'too_large',
        `This edit would take the ${this.#kind.type} past ${formatBytes(MAX_ROOM_BYTES)}.`,
      );
    }
    this.#changes = [];
    return {
      updates,
      isRepaired: updates.length > changes.length,
      impacts,
      followUps: this.#followUps.splice(0),
    };
  }

  state(): Uint8Array {
    return Y.encodeStateAsUpdate(this.doc);
  }

  #applyAll(updates: Uint8Array[]): void {
    this.doc.transact(() => {
      for (const update of updates) Y.applyUpdate(this.doc, update);
    });
  }
}
