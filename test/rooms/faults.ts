// What goes wrong between a browser and the store, when a test says so.
import type { WebSocket } from 'ws';
import type { Socket } from '../../src/common/rooms/link.ts';
import type { InProcessServer } from '../support/servers.ts';

/** One client's network. While it is stalled, frames wait in both directions, in order. */
export class Network {
  #waiting: (() => void)[] | undefined;
  #socket: WebSocket | undefined;

  carry(socket: WebSocket): Socket {
    this.#socket = socket;
    const pass = (deliver: () => void) => (this.#waiting ? this.#waiting.push(deliver) : deliver());
    return {
      set binaryType(type) {
        socket.binaryType = type as 'arraybuffer';
      },
      send: (data) => pass(() => socket.readyState === socket.OPEN && socket.send(data)),
      close: () => socket.close(),
      addEventListener: (type, listener) =>
        socket.addEventListener(type, (event) => pass(() => listener(event))),
    };
  }

  stall() {
    this.#waiting ??= [];
  }

  /** Says how many frames had waited. */
  resume() {
    const waiting = this.#waiting ?? [];
    this.#waiting = undefined;
    for (const deliver of waiting) deliver();
    return waiting.length;
  }

  /** Says whether there was a connection to cut. */
  cut() {
    const isOpen = this.#socket?.readyState === this.#socket?.OPEN;
    this.#socket?.terminate();
    return isOpen;
  }
}

type Transact = InProcessServer['platform']['store']['transact'];

/** Puts `wrap` around each of the server's transactions, until it restarts or the answer is called. */
export function aroundTransactions(
  server: InProcessServer,
  wrap: (transact: Transact, work: Parameters<Transact>[0]) => Promise<unknown>,
) {
  const { store } = server.platform;
  const { transact } = store;
  store.transact = ((work) => wrap(transact, work)) as Transact;
  return () => {
    store.transact = transact;
  };
}
