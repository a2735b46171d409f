import * as Y from 'yjs';
import { AetherError } from '../../common/errors.ts';
import { encodeServerFrame, type ServerFrame } from '../../common/rooms/frames.ts';
import type { Resources } from '../access/index.ts';
import {
  type Connection,
  type Gate,
  MINUTE,
  type Platform,
  type Transactor,
  type Tx,
} from '../platform/index.ts';
import type { Hand, RoomKind } from './kind.ts';
import { type Commit, Ledger, type Submission } from './ledger.ts';
import { Presence } from './presence.ts';

export interface RoomParts {
  platform: Platform;
  gate: Gate;
  resources: Resources;
}

/** Whoever edits on the server's side: an operation's call. */
export interface Editor extends Transactor {
  caller: Hand;
}

interface Waiting extends Submission {
  connection: Connection;
  lastId: number;
}

/** Under load, commits are this far apart. An edit that finds the room idle does not wait. */
const GROUP_MS = 7;
const MARK_EDITED_EVERY_MS = 10_000;
const RECHECK_EVERY_MS = 1000;
const MAX_BACKLOG_BYTES = 64 * 2 ** 20;
/** Each refusal costs a rebuild of the copy. */
const MAX_REFUSALS_A_MINUTE = 10;
const NOTHING = new Uint8Array();

/** The people in one room on this server: their updates go to the ledger in groups, and come back once committed. */
export class Room {
  readonly kind: RoomKind;
  readonly presence: Presence;
  readonly #id: string;
  readonly #parts: RoomParts;
  readonly #ledger: Ledger;
  readonly #unsubscribe: () => void;
  readonly #joined = new Set<Connection>();
  readonly #audited = new WeakSet<Connection>();
  readonly #waiting = new Map<Connection, Waiting>();
  #refusals: { userId: string; at: number }[] = [];
  #turns: Promise<unknown> = Promise.resolve();
  #isFlushDue = false;
  #flushedAt = -Infinity;
  #markedAt = -Infinity;
  #recheckedAt = -Infinity;

  constructor(parts: RoomParts, id: string, kind: RoomKind) {
    const { platform } = parts;
    this.kind = kind;
    this.#id = id;
    this.#parts = parts;
    this.#ledger = new Ledger({
      platform,
      id,
      kind,
      onForeign: (update) => this.#relay({ type: 'committed', ack: 0, update }),
    });
    this.presence = new Presence(platform.bus, id, (entries) => this.#relay({ type: 'presence', entries }));
    this.#unsubscribe = platform.bus.subscribe(`room:${id}`, (seq) => {
      if (Number(seq) > this.#ledger.seq && this.#joined.size > 0) void this.#catchUp();
    });
  }

  read<Result>(look: (doc: Y.Doc) => Result): Promise<Result> {
    return this.#inTurn(async () => look((await this.#ledger.current()).doc));
  }

  edit<Result>(editor: Editor, change: (doc: Y.Doc, tx: Tx) => Result | Promise<Result>): Promise<Result> {
    return this.#inTurn(async () => {
      const { result, update } = await this.#ledger.edit(editor, editor.caller, async (doc, tx) => {
        const value = await change(doc, tx);
        await this.#parts.resources.markEdited(tx, this.#id);
        return value;
      });
      if (update) this.#announce({ update, isRepaired: false, refusals: new Map() }, []);
      return result;
    });
  }

  join(
    connection: Connection,
    hello: { epoch: string; stateVector: Uint8Array },
    isGone: () => boolean,
  ): Promise<void> {
    this.#refuseRepeatOffender(connection.caller.userId);
    return this.#inTurn(async () => {
      const { doc, epoch } = await this.#ledger.current();
      if (isGone()) return;
      if (hello.epoch && hello.epoch !== epoch) {
        return this.refuse(
          connection,
          new AetherError('conflict', `This ${this.kind.type} was restored from a backup meanwhile.`),
        );
      }
      const update = Y.encodeStateAsUpdate(doc, hello.stateVector);
      connection.send(encodeServerFrame({ type: 'welcome', epoch, canEdit: connection.may('edit'), update }));
      connection.send(encodeServerFrame({ type: 'presence', entries: this.presence.arrive() }));
      this.#joined.add(connection);
    });
  }

  leave(connection: Connection): void {
    this.#joined.delete(connection);
    this.presence.leave(connection);
  }

  submit(connection: Connection, id: number, update: Uint8Array): void {
    if (!this.#joined.has(connection))
      throw new AetherError('invalid_input', 'An update came before the welcome.');
    const waiting = this.#waiting.get(connection) ?? {
      connection,
      author: connection.caller,
      updates: [],
      lastId: id,
    };
    waiting.updates.push(update);
    waiting.lastId = id;
    this.#waiting.set(connection, waiting);
    if (this.#isFlushDue) return;
    this.#isFlushDue = true;
    const flush = (): void => void this.#inTurn(() => this.#flush());
    const wait = this.#flushedAt + GROUP_MS - performance.now();
    if (wait > 0) setTimeout(flush, wait);
    else flush();
  }

  /** Sends one connection away, with all that it has waiting. Nobody else notices. */
  refuse(connection: Connection, error: AetherError): void {
    this.#waiting.delete(connection);
    this.#joined.delete(connection);
    connection.send(encodeServerFrame({ type: 'refused', error: error.toJSON() }));
    connection.close();
  }

  /** Someone who has too many of these must wait before they join again. */
  countRefusal({ caller }: Connection): void {
    this.#refusals.push({ userId: caller.userId, at: this.#parts.platform.now() });
  }

  /** Looks for commits whose hint was lost. Every connection asks; the store is asked once. */
  async recheck(): Promise<void> {
    if (!this.#parts.platform.store.shared || performance.now() - this.#recheckedAt < RECHECK_EVERY_MS)
      return;
    this.#recheckedAt = performance.now();
    await this.#catchUp();
  }

  async close(): Promise<void> {
    this.#unsubscribe();
    this.presence.close();
    this.#waiting.clear();
    await this.#turns;
  }

  /** Between a change to the copy and its commit nothing else may see the copy, so everything takes turns. */
  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const turn = this.#turns.then(work);
    this.#turns = Promise.allSettled([turn]);
    return turn;
  }

  async #catchUp(): Promise<void> {
    await this.#inTurn(() => this.#ledger.current()).catch((error: unknown) => {
      for (const connection of this.#joined) connection.close(error);
    });
  }

  async #flush(): Promise<void> {
    const batch = [...this.#waiting.values()];
    this.#waiting.clear();
    this.#isFlushDue = false;
    this.#flushedAt = performance.now();
    if (batch.length === 0) return;
    try {
      this.#announce(await this.#ledger.commit(batch, (tx, accepted) => this.#record(tx, accepted)), batch);
    } catch (error) {
      // Not a refusal: the senders keep their updates, and send them again when they have reconnected.
      for (const { connection } of batch) {
        this.#waiting.delete(connection);
        connection.close(error);
      }
    }
  }

  /** One audit entry for each sitting, and a fresh time on the resource now and then. */
  async #record(tx: Tx, accepted: Waiting[]): Promise<void> {
    const { gate, resources } = this.#parts;
    for (const { connection } of accepted) {
      if (this.#audited.has(connection)) continue;
      await gate.audit(tx, {
        actor: connection.caller,
        operation: 'rooms.edit',
        outcome: 'done',
        targetId: this.#id,
      });
      this.#audited.add(connection);
    }
    if (performance.now() - this.#markedAt < MARK_EDITED_EVERY_MS) return;
    await resources.markEdited(tx, this.#id);
    this.#markedAt = performance.now();
  }

  #announce({ update = NOTHING, isRepaired, refusals }: Commit<Waiting>, batch: Waiting[]): void {
    for (const [{ connection }, error] of refusals) {
      this.countRefusal(connection);
      this.refuse(connection, error);
    }
    const accepted = batch.filter((waiting) => !refusals.has(waiting));
    const forSenders = accepted.length === 1 && !isRepaired ? NOTHING : update;
    if (update.length > 0) {
      this.#relay(
        { type: 'committed', ack: 0, update },
        new Set(accepted.map((waiting) => waiting.connection)),
      );
      this.#parts.platform.bus.publish(`room:${this.#id}`, String(this.#ledger.seq));
    }
    for (const { connection, lastId } of accepted) {
      connection.send(encodeServerFrame({ type: 'committed', ack: lastId, update: forSenders }));
    }
  }

  #relay(frame: ServerFrame, except?: Set<Connection>): void {
    const bytes = encodeServerFrame(frame);
    for (const connection of this.#joined) {
      if (connection.bufferedBytes > MAX_BACKLOG_BYTES)
        connection.close(new AetherError('unavailable', 'This connection fell too far behind.'));
      else if (!except?.has(connection)) connection.send(bytes);
    }
  }

  #refuseRepeatOffender(userId: string): void {
    this.#refusals = this.#refusals.filter(({ at }) => at > this.#parts.platform.now() - MINUTE);
    if (this.#refusals.filter((refusal) => refusal.userId === userId).length >= MAX_REFUSALS_A_MINUTE) {
      throw new AetherError('rate_limited', 'Too many of your edits were refused. Wait a minute.');
    }
  }
}
