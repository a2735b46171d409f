import { Duplex } from 'node:stream';
import { finished } from 'node:stream/promises';
import { AetherError, messageOf } from '../../common/errors.ts';
import { Conduit, MAX_CONDUIT_FRAME_BYTES } from '../../common/supervisor/conduit.ts';
import { readFrames } from '../../common/supervisor/frames.ts';
import type { Connection, Session } from '../platform/index.ts';

interface SocketConduit {
  conduit: Conduit;
  /** The client's. Reading these is also what feeds the lanes. */
  messages: AsyncGenerator<unknown>;
}

/** Speaks a conduit on a member's WebSocket, which closes when `serve` ends. `leaving` aborts when it has closed. */
export function conduitSession(
  connection: Connection,
  leaving: AbortController,
  serve: (given: SocketConduit) => Promise<unknown>,
): Session {
  const socket = new Duplex({
    read(): void {},
    write: (frame, _encoding, done) => connection.send(frame, () => done()),
  });
  const conduit = new Conduit(socket);
  let isClosed = false;
  serve({ conduit, messages: messagesOf(conduit, socket) })
    .then(() => finished(socket.on('error', () => socket.destroy()).end(), { readable: false }))
    .then(
      () => connection.close(),
      (error: unknown) => isClosed || connection.close(error),
    );
  return {
    receive: (frame) => void socket.push(frame),
    closed(): void {
      isClosed = true;
      leaving.abort();
      socket.destroy();
    },
  };
}

async function* messagesOf(conduit: Conduit, socket: Duplex): AsyncGenerator<unknown> {
  try {
    yield* conduit.messages(readFrames(socket, MAX_CONDUIT_FRAME_BYTES));
  } catch (cause) {
    throw new AetherError('invalid_input', `This socket's protocol was broken: ${messageOf(cause)}`, {
      cause,
    });
  }
}
