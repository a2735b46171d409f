import { API_PREFIX } from '../../common/operations/contract.ts';

/** The server closes with 4000 plus an HTTP status. After these, trying again would get the same answer. */
const REFUSALS = [4400, 4401, 4403, 4404];

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

/** The address of a socket, from its path under `/api/v1/socket`. */
export function socketUrl(path: `/${string}`): string {
  return `${location.origin.replace(/^http/, 'ws')}${API_PREFIX}/socket${path}`;
}

interface Listener {
  /** Asked before each connection, so it can carry a cursor. */
  path(): `/${string}`;
  onFrame(frame: string): void;
  /** The socket is over for good. */
  onRefused(): void;
  onDropped?(): void;
}

export interface KeptSocket {
  /** Does nothing between connections. */
  send(frame: string): void;
  close(): void;
}

/** A socket of text frames, which connects again until it is refused or closed. */
export function keepConnected({ path, onFrame, onRefused, onDropped }: Listener): KeptSocket {
  let socket: WebSocket;
  let retry: number | undefined;
  let delay = FIRST_RETRY_MS;
  function connect(): void {
    socket = new WebSocket(socketUrl(path()));
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      delay = FIRST_RETRY_MS;
      onFrame(data);
    };
    socket.onclose = ({ code }) => {
      if (REFUSALS.includes(code)) return onRefused();
      retry = window.setTimeout(connect, delay * (0.5 + Math.random()));
      delay = Math.min(delay * 2, LONGEST_RETRY_MS);
      onDropped?.();
    };
  }
  connect();
  return {
    send(frame) {
      if (socket.readyState === WebSocket.OPEN) socket.send(frame);
    },
    close() {
      clearTimeout(retry);
      socket.onclose = null;
      socket.close();
    },
  };
}
