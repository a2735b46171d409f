import * as Y from 'yjs';
import { AetherError } from '../../common/errors.ts';
import type { Db, Platform, Transactor, Tx } from '../platform/index.ts';
import { type Checked, Copy } from './copy.ts';
import type { Hand, RoomKind } from './kind.ts';
import { addLogBytes, append, epochOf, type Head, lockHead, readAfter } from './log.ts';
import { noteEdit } from './sittings.ts';

/** What one sender has waiting. It is taken or refused whole. */
export interface Submission {
  author: Hand;
  updates: Uint8Array[];
}

export interface Commit<Sent extends Submission> {
  /** All that changed, as one update; undefined if nothing did. */
  update: Uint8Array | undefined;
  isRepaired: boolean;
  refusals: Map<Sent, AetherError>;
}

export interface LedgerParts {
  platform: Platform;
  id: string;
  kind: RoomKind;
  /** Given what other servers have committed, as soon as this one reads it. */
  onForeign(update: Uint8Array): void;
}

export function merge(updates: Uint8Array[]): Uint8Array | undefined {
  return updates.length > 1 ? Y.mergeUpdates(updates) : updates[0];
}

/** Keeps a copy of a room in step with the store. Its methods must be called one at a time. */
export class Ledger {
  readonly #parts: LedgerParts;
  #copy: Copy | undefined;
  #epoch: string | undefined;
  /** How far into the log this server has read or written. It outlives a copy that is thrown away. */
  #seq = 0;

  constructor(parts: LedgerParts) {
    this.#parts = parts;
  }

  get seq(): number {
    return this.#seq;
  }

  /** The document with everything that is committed, and nothing else. */
  async current(): Promise<{ doc: Y.Doc; epoch: string }> {
    const { platform, id } = this.#parts;
    this.#epoch ??= await epochOf(platform.store.db, id);
    const copy = await this.#catchUp(platform.store.db, platform.store.shared);
    return { doc: copy.doc, epoch: this.#epoch };
  }

  /** Checks and stores clients' updates. `alongside` writes in the same transaction if anything changed. */
  async commit<Sent extends Submission>(
    sent: Sent[],
    alongside: (tx: Tx, accepted: Sent[]) => Promise<void>,
  ): Promise<Commit<Sent>> {
    const bytes = sent
      .flatMap((submission) => submission.updates)
      .reduce((sum, update) => sum + update.length, 0);
    return this.#write(this.#parts.platform.store, bytes, async (tx, head) => {
      const refusals = new Map<Sent, AetherError>();
      const checked = await this.#admit(tx, head, sent, refusals);
      const accepted = sent.filter((submission) => !refusals.has(submission));
      const update = merge(checked.updates);
      if (update) {
        await this.#append(
          tx,
          head,
          update,
          accepted.map(({ author }) => author),
          checked,
        );
        await alongside(tx, accepted);
      }
      return { update, isRepaired: checked.isRepaired, refusals };
    });
  }

  /** Lets the server change the document, checked like anyone's edit, together with whatever else `change` writes. */
  async edit<Result>(
    transactor: Transactor,
    author: Hand,
    change: (doc: Y.Doc, tx: Tx) => Promise<Result>,
  ): Promise<{ result: Result; update: Uint8Array | undefined }> {
    let update: Uint8Array | undefined;
    const result = await this.#write(transactor, 0, async (tx, head, copy) => {
      const value = await change(copy.doc, tx);
      const checked = copy.check(head.snapshot_bytes + head.log_bytes);
      update = merge(checked.updates);
      if (update)
        await this.#append(tx, await addLogBytes(tx, head, update.length), update, [author], checked);
      return value;
    });
    return { result, update };
  }

  async #write<Result>(
    transactor: Transactor,
    incomingBytes: number,
    work: (tx: Tx, head: Head, copy: Copy) => Promise<Result>,
  ): Promise<Result> {
    let seq = this.#seq;
    try {
      const result = await transactor.transact(async (tx) => {
        const head = await lockHead(tx, this.#parts.id, incomingBytes);
        seq = head.head;
        return work(tx, head, await this.#catchUp(tx, head.head > this.#seq + 1));
      });
      this.#seq = seq;
      if (this.#copy) this.#copy.isAhead = false;
      return result;
    } catch (error) {
      if (this.#copy?.isAhead) this.#copy = undefined;
      throw error;
    }
  }

  /** Tries all at once, which is the cheap and usual case. If that fails, tries each sender alone to find whose fault it is. */
  async #admit<Sent extends Submission>(
    tx: Tx,
    head: Head,
    sent: Sent[],
    refusals: Map<Sent, AetherError>,
  ): Promise<Checked> {
    const admitted: Checked = { updates: [], isRepaired: false, impacts: [], followUps: [] };

    const attempt = async (group: Sent[]): Promise<AetherError | undefined> => {
      const copy = this.#copy ?? (await this.#rebuild(tx, admitted.updates));
      try {
        copy.receive(group.flatMap((submission) => submission.updates));
        const checked = copy.check(head.snapshot_bytes + head.log_bytes);
        admitted.updates.push(...checked.updates);
        admitted.impacts.push(...checked.impacts);
        admitted.followUps.push(...checked.followUps);
        admitted.isRepaired ||= checked.isRepaired;
        return undefined;
      } catch (error) {
        this.#copy = undefined;
        return this.#asRefusal(error);
      }
    };

    if (sent.length > 1 && !(await attempt(sent))) return admitted;
    for (const submission of sent) {
      const refusal = await attempt([submission]);
      if (refusal) refusals.set(submission, refusal);
    }
    if (!this.#copy && admitted.updates.length > 0) await this.#rebuild(tx, admitted.updates);
    return admitted;
  }

  #asRefusal(error: unknown): AetherError {
    if (error instanceof AetherError) return error;
    this.#parts.platform.log.warn({ err: error, room: this.#parts.id }, 'an update could not be applied');
    return new AetherError('edit_refused', 'This edit could not be applied.');
  }

  async #append(
    tx: Tx,
    head: Head,
    update: Uint8Array,
    editors: Hand[],
    { impacts, followUps }: Checked,
  ): Promise<void> {
    const { platform, id, kind } = this.#parts;
    const authorIds = [...new Set(editors.map(({ userId }) => userId))];
    await noteEdit(platform, tx, head, { authorIds, impacts });
    const copy = this.#copy as Copy;
    await append(tx, head, { update, authorIds, state: () => copy.state() }, platform.now());
    for (const followUp of followUps) await followUp(tx, id);
    for (const hook of kind.editHooks ?? []) await hook(tx, { id, doc: copy.doc, editors });
  }

  async #catchUp(db: Db, mayBeBehind: boolean): Promise<Copy> {
    if (this.#seq > 0 && (mayBeBehind || !this.#copy)) {
      const entries = await readAfter(db, this.#parts.id, this.#seq);
      this.#copy?.catchUp(entries.map((entry) => entry.data));
      for (const { seq, data } of entries) {
        this.#parts.onForeign(data);
        this.#seq = seq;
      }
    }
    return this.#copy ?? this.#rebuild(db, []);
  }

  async #rebuild(db: Db, uncommitted: Uint8Array[]): Promise<Copy> {
    const entries = await readAfter(db, this.#parts.id, 0);
    // Later rebuilds leave `seq` alone, so that what they read beyond it is still relayed by the next catch-up.
    this.#seq ||= entries.at(-1)?.seq ?? 0;
    this.#copy = new Copy(this.#parts.kind, [...entries.map((entry) => entry.data), ...uncommitted]);
    this.#copy.isAhead = uncommitted.length > 0;
    return this.#copy;
  }
}
