import { IncomingMessage } from 'node:http';

/**
 * A request that counts as an upgrade only if it asks for a WebSocket. Java's client and `curl --http2` offer
 * `Upgrade: h2c` with ordinary calls, and Node would hand those to the sockets and never to the routes.
 */
export class WebSocketAwareRequest extends IncomingMessage {
  // Node's constructor sets `upgrade`, before a field of this class could exist.
  declare private offersUpgrade: boolean;

  get upgrade(): boolean {
    return this.offersUpgrade && this.headers.upgrade?.toLowerCase() === 'websocket';
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered;
  }
}
