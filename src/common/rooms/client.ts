import { Awareness, removeAwarenessStates } from 'y-protocols/awareness';
import * as Y from 'yjs';
import { formatBytes } from '../bytes.ts';
import { AetherError, type ErrorBody } from '../errors.ts';
import { newId } from '../ids.ts';
import { MAX_UPDATE_BYTES, type ServerFrame, type Visitor } from './frames.ts';
import { Link, type Socket } from './link.ts';
import {
  insertedText,
  mergeMany,
  type Outbox,
  type OutboxEntry,
  type Refusal,
  strandedText,
} from './outbox.ts';
import { applyPresence } from './presence.ts';

export interface RoomClientOptions {
  connect(): Socket;
  schemaVersion: number;
  outbox?: Outbox;
  /** What others' awareness states hold as `user`: the place to add a cursor's colour. */
  describeVisitor?(visitor: Visitor): object;
}

export interface Shared {
  doc: Y.Doc;
  awareness: Awareness;
}

export interface RoomState {
  /** Absent until the room has loaded, so nobody edits a blank page. Replaced after a refusal. */
  shared: Shared | undefined;
  connection: 'connecting' | 'online' | 'offline' | 'closed';
  canEdit: boolean;
  /** Whether every edit made here has been acknowledged. */
  saved: boolean;
  /** Why the connection is `closed`. */
  error: ErrorBody | undefined;
  /** Why it is `offline`, if the server said. */
  cause: string | undefined;
  refusal: Refusal | undefined;
}

/** A socket that has owed an acknowledgement for this long is taken to be dead. */
const ACK_PATIENCE_MS = 30_000;

const ACCESS_CHANGED: ErrorBody = {
  code: 'conflict',
  message: 'Your access changed while these edits were unsaved.',
};
const STRANDED: ErrorBody = {
  code: 'conflict',
  message: 'Someone removed or rewrote the part that you were typing in.',
  remedy: 'Copy your text back if it is still wanted.',
};

function updatesOf(entries: OutboxEntry[]): Uint8Array[] {
  return entries.map((entry) => entry.update);
}

/** One member's copy of a room. It keeps each edit until the server has acknowledged it. */
export class RoomClient {
  readonly #options: RoomClientOptions;
  readonly #link: Link;
  readonly #listeners = new Set<() => void>();
  #state: RoomState = {
    shared: undefined,
    connection: 'connecting',
    canEdit: false,
    saved: true,
    error: undefined,
    cause: undefined,
    refusal: undefined,
  };
  #shared = this.#createShared();
  #epoch = '';
  /** Each with the id that it was last sent under. */
  #unsaved: (OutboxEntry & { sentAs: number })[] = [];
  #lastSent = 0;
  #ackTimer: ReturnType<typeof setTimeout> | undefined;
  /** Set when an editor tidied this copy while it was read-only. Later edits would build on what the room lacks. */
  #diverged = false;

  constructor(options: RoomClientOptions) {
    this.#options = options;
    this.#link = new Link(options.connect, {
      opened: () => this.#greet(),
      received: (frame) => this.#receive(frame),
      lost: (final, cause) => this.#goOffline(final, cause),
    });
    void this.#start();
  }

  readonly getState = (): RoomState => this.#state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Resolves with the first state that passes, and rejects if the room closes before. */
  until(passes: (state: RoomState) => unknown): Promise<RoomState> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        const state = this.#state;
        if (passes(state)) resolve(state);
        else if (state.connection !== 'closed') return;
        else
          reject(AetherError.fromBody(state.error ?? { code: 'cancelled', message: 'The room was closed.' }));
        unsubscribe();
      };
      const unsubscribe = this.subscribe(check);
      check();
    });
  }

  /** Resolves once nothing typed here is waiting to be acknowledged. */
  async whenSaved(): Promise<void> {
    await this.until((state) => state.saved);
  }

  dismissRefusal(): void {
    this.#options.outbox?.keepRefusal(undefined, []);
    this.#set({ refusal: undefined });
  }

  /** Leaves the room. What is unsaved stays in the outbox for the next visit. */
  close(): void {
    this.#link.close();
    clearTimeout(this.#ackTimer);
    this.#set({ connection: 'closed' });
    this.#shared.doc.destroy();
  }

  /** The outbox is read before connecting, so the welcome holds all that its entries build on. */
  async #start(): Promise<void> {
    const kept = await this.#options.outbox?.load();
    if (this.#state.connection === 'closed') return;
    this.#unsaved = kept?.entries.map((entry) => ({ ...entry, sentAs: Infinity })) ?? [];
    this.#epoch = this.#unsaved[0]?.epoch ?? '';
    this.#set({ refusal: kept?.refusal });
    this.#link.open();
  }

  #createShared(): Shared {
    const doc = new Y.Doc();
    const awareness = new Awareness(doc);
    const keep = (update: Uint8Array): void => {
      if (doc === this.#shared.doc) this.#keep(update);
    };
    // Yjs encodes an update only if someone listens, and the room's first is the whole document.
    doc.on('afterTransactionCleanup', ({ origin }: Y.Transaction) => {
      if (origin === this) doc.off('update', keep);
      else doc.on('update', keep);
    });
    awareness.on('update', ({ added, updated }: { added: number[]; updated: number[] }) => {
      if ([...added, ...updated].includes(doc.clientID) && doc === this.#shared.doc) this.#announce();
    });
    return { doc, awareness };
  }

  #greet(): void {
    const { doc } = this.#shared;
    const { schemaVersion } = this.#options;
    this.#link.send({
      type: 'hello',
      schemaVersion,
      epoch: this.#epoch,
      clientId: doc.clientID,
      stateVector: Y.encodeStateVector(doc),
    });
  }

  #announce(): void {
    if (this.#state.connection !== 'online') return;
    this.#link.send({
      type: 'presence',
      state: JSON.stringify(this.#shared.awareness.getLocalState() ?? {}),
    });
  }

  #keep(update: Uint8Array): void {
    if (!this.#state.canEdit) {
      this.#diverged = true;
      return;
    }
    const entry = { key: newId(), epoch: this.#epoch, update };
    const isOnline = this.#state.connection === 'online';
    this.#options.outbox?.add(entry);
    this.#unsaved.push({ ...entry, sentAs: isOnline ? this.#lastSent + 1 : Infinity });
    this.#set({});
    if (isOnline) this.#send(update);
  }

  #send(update: Uint8Array): void {
    if (update.length > MAX_UPDATE_BYTES) {
      const error: ErrorBody = {
        code: 'too_large',
        message: `One edit may hold at most ${formatBytes(MAX_UPDATE_BYTES)}.`,
      };
      // Not from inside the editor's own transaction, whose document this replaces.
      queueMicrotask(() => this.#startOver(error));
      return;
    }
    this.#link.send({ type: 'update', id: ++this.#lastSent, update });
    this.#ackTimer ??= setTimeout(() => this.#link.reopen(), ACK_PATIENCE_MS);
  }

  #receive(frame: ServerFrame): void {
    const { doc, awareness } = this.#shared;
    switch (frame.type) {
      case 'welcome':
        this.#join(frame);
        break;
      case 'committed':
        if (frame.update.length > 0) Y.applyUpdate(doc, frame.update, this);
        if (frame.ack > 0) this.#acknowledge(frame.ack);
        break;
      case 'presence':
        applyPresence(awareness, frame.entries, this.#options.describeVisitor ?? ((visitor) => visitor));
        break;
      case 'access':
        if (frame.canEdit && this.#diverged) this.#startOver();
        else this.#set({ canEdit: frame.canEdit });
        break;
      case 'refused':
        this.#startOver(frame.error);
    }
  }

  #join({ epoch, canEdit, update }: Extract<ServerFrame, { type: 'welcome' }>): void {
    if (canEdit && this.#diverged) {
      this.#startOver();
      return;
    }
    const { doc } = this.#shared;
    this.#epoch = epoch;
    this.#lastSent = 0;
    Y.applyUpdate(doc, update, this);
    const backlog = this.#unsaved.length > 0 && mergeMany(updatesOf(this.#unsaved));
    if (backlog) {
      for (const entry of this.#unsaved) entry.sentAs = 1;
      this.#send(backlog);
    }
    this.#set({ connection: 'online', canEdit, cause: undefined });
    // After a reload the backlog is new to this copy too.
    if (backlog) Y.applyUpdate(doc, backlog, this);
    this.#set({ shared: this.#shared });
    this.#announce();
  }

  #acknowledge(id: number): void {
    const stored = this.#unsaved.filter((entry) => entry.sentAs <= id);
    this.#unsaved = this.#unsaved.filter((entry) => entry.sentAs > id);
    const stranded = strandedText(this.#shared.doc, updatesOf(stored), updatesOf(this.#unsaved));
    if (stranded) this.#setAside(stored, stranded, STRANDED);
    else this.#options.outbox?.remove(stored.map((entry) => entry.key));
    this.#stopAckTimer();
    if (this.#unsaved.length > 0) this.#ackTimer = setTimeout(() => this.#link.reopen(), ACK_PATIENCE_MS);
    this.#set({});
  }

  /** Yjs cannot take an edit back, so after a refusal the text is set aside and a fresh copy joins. */
  #startOver(error: ErrorBody = ACCESS_CHANGED): void {
    const lost = this.#unsaved.splice(0);
    if (lost.length > 0) this.#setAside(lost, insertedText(updatesOf(lost)), error);
    const stale = this.#shared;
    this.#shared = this.#createShared();
    this.#epoch = '';
    this.#diverged = false;
    this.#set({ shared: undefined });
    stale.doc.destroy();
    this.#link.reopen();
  }

  /** Keeps the text of entries that did not make it, after any that is kept already. */
  #setAside(entries: OutboxEntry[], text: string, error: ErrorBody): void {
    const refusal = { error, text: [this.#state.refusal?.text, text].filter(Boolean).join('\n\n') };
    this.#options.outbox?.keepRefusal(
      refusal,
      entries.map((entry) => entry.key),
    );
    this.#set({ refusal });
  }

  #goOffline(final: ErrorBody | undefined, cause: string | undefined): void {
    const { awareness } = this.#shared;
    this.#stopAckTimer();
    this.#set(
      final ? { connection: 'closed', error: final, canEdit: false } : { connection: 'offline', cause },
    );
    removeAwarenessStates(
      awareness,
      [...awareness.getStates().keys()].filter((id) => id !== awareness.clientID),
      'room',
    );
  }

  #stopAckTimer(): void {
    clearTimeout(this.#ackTimer);
    this.#ackTimer = undefined;
  }

  #set(change: Partial<RoomState>): void {
    const next = { ...this.#state, ...change, saved: this.#unsaved.length === 0 };
    if (Object.entries(next).every(([key, value]) => this.#state[key as keyof RoomState] === value)) return;
    this.#state = next;
    for (const listener of [...this.#listeners]) listener();
  }
}
