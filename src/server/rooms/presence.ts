import { randomUUID } from 'node:crypto';
import type { PresenceEntry } from '../../common/rooms/frames.ts';
import type { Bus } from '../platform/index.ts';

const GATHER_MS = 50;

interface Hint {
  from: string;
  entries: PresenceEntry[];
  /** Asks the other servers to say again who is with them. */
  asking: boolean;
}

/** Who is in a room, and where their cursors are. Nothing is stored: clients repeat it, and forget the silent. */
export class Presence {
  readonly #id = randomUUID();
  readonly #bus: Bus;
  readonly #topic: string;
  readonly #relay: (entries: PresenceEntry[]) => void;
  readonly #unsubscribe: () => void;
  /** By whatever stands for a connection to this server. */
  readonly #here = new Map<object, PresenceEntry>();
  readonly #changed = new Map<number, PresenceEntry>();
  #timer: NodeJS.Timeout | undefined;

  constructor(bus: Bus, roomId: string, relay: (entries: PresenceEntry[]) => void) {
    this.#bus = bus;
    this.#topic = `presence:${roomId}`;
    this.#relay = relay;
    this.#unsubscribe = bus.subscribe(this.#topic, (message) => this.#hear(JSON.parse(message)));
  }

  /** Who is on this server. Those on others follow by the relay. */
  arrive(): PresenceEntry[] {
    this.#publish([], true);
    return [...this.#here.values()];
  }

  set(connection: object, entry: PresenceEntry): void {
    this.#here.set(connection, entry);
    this.#gather(entry);
  }

  leave(connection: object): void {
    const entry = this.#here.get(connection);
    this.#here.delete(connection);
    // A client that has reconnected is still here when its old socket is at last found dead.
    const remains = [...this.#here.values()].some((other) => other.clientId === entry?.clientId);
    if (entry && !remains) this.#gather({ ...entry, state: null });
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#unsubscribe();
  }

  #gather(entry: PresenceEntry): void {
    this.#changed.set(entry.clientId, entry);
    this.#timer ??= setTimeout(() => {
      const entries = [...this.#changed.values()];
      this.#changed.clear();
      this.#timer = undefined;
      this.#relay(entries);
      this.#publish(entries, false);
    }, GATHER_MS);
  }

  #publish(entries: PresenceEntry[], asking: boolean): void {
    this.#bus.publish(this.#topic, JSON.stringify({ from: this.#id, entries, asking } satisfies Hint));
  }

  #hear({ from, entries, asking }: Hint): void {
    if (from === this.#id) return;
    if (entries.length > 0) this.#relay(entries);
    if (asking && this.#here.size > 0) this.#publish([...this.#here.values()], false);
  }
}
