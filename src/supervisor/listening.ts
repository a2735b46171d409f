import { rename, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { INNER_SOCKET, OFFERED_SOCKET, POD_PORT } from '../common/supervisor/layout.ts';

/**
 * A container cannot inherit a socket, so the supervisor makes two: one for the engine's exec, and then one
 * in a folder that the host sees. That one's name also tells the host that the supervisor is ready.
 */
export function listenInContainer(serve: (socket: Socket) => void): void {
  createServer(serve).listen(INNER_SOCKET, () => {
    // A folder shared with a virtual machine may not hold sockets.
    const offerNone = (): void => writeFileSync(OFFERED_SOCKET, '');
    // A socket has its name before it listens, and a host that came in between would be refused.
    const draft = `${OFFERED_SOCKET}.new`;
    createServer(serve)
      .on('error', offerNone)
      .listen(draft, () => rename(draft, OFFERED_SOCKET, (error) => error && offerNone()));
  });
}

/** A forwarded port opens whether or not anything listens, so the greeting is what tells the server. */
export function listenInPod(serve: (socket: Socket) => void): void {
  createServer({ noDelay: true }, (socket) => {
    serve(socket);
    socket.write('!');
  }).listen(POD_PORT, '127.0.0.1');
}
