import type { Action, ResourceType } from '../../../common/access/actions.ts';
import type { Caller, Standing } from '../operations/gate.ts';

/** A kind of WebSocket. Each socket is about one resource, and lasts only while its caller may view that. */
export interface Channel {
  /** Under `/api/v1/socket`, with `{id}` for the resource: `/rooms/{id}`. Without it, that is the caller's home folder. */
  path: string;
  type: ResourceType | 'resource';
  /** A larger frame closes the socket with code 1009. */
  maxFrameBytes: number;
  /** Frames wait until this has resolved. If it throws, the socket closes with that error. */
  open(connection: Connection): Session | Promise<Session>;
}

export interface Connection {
  readonly resourceId: string;
  readonly query: URLSearchParams;
  /** As of the last recheck, like `standing` and `may`. */
  readonly caller: Caller;
  readonly standing: Standing;
  may(action: Action): boolean;
  /** A string goes as a text frame. `sent` is called once the frame has left, or never will. */
  send(frame: Uint8Array | string, sent?: () => void): void;
  /** Bytes that the peer has yet to take. */
  readonly bufferedBytes: number;
  /** Rechecks now, without waiting for the next turn. Never rejects. */
  recheck(): Promise<void>;
  /** With an error, the close code is 4000 plus its HTTP status, and the reason its message. */
  close(error?: unknown): void;
}

/** One socket's side of a channel. If `receive` or `recheck` throws, the socket closes with that error. */
export interface Session {
  /** Called for each frame in order, without waiting for the one before. */
  receive?(frame: Buffer, isBinary: boolean): void | Promise<void>;
  /** Called every two seconds once access is confirmed: the moment to catch up on what the bus may have lost. */
  recheck?(): void | Promise<void>;
  closed?(): void;
}
