import { once } from 'node:events';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Backend } from './backend.ts';

/** A server that was told `localhost` may listen on either. */
const LOOPBACKS = ['127.0.0.1', '::1'];

export async function connectToPort(port: number, data: Duplex): Promise<Backend> {
  for (const host of LOOPBACKS) {
    const socket = connect({ host, port, allowHalfOpen: true, noDelay: true });
    const [{ status }] = await Promise.allSettled([once(socket, 'connect')]);
    if (status === 'rejected') continue;
    socket.on('error', () => socket.destroy());
    data.pipe(socket).pipe(data);
    return {
      ended: new Promise((resolve) => socket.once('close', (hadError) => resolve(Number(hadError)))),
      hangUp: () => socket.destroy(),
    };
  }
  throw new Error(`Nothing in the sandbox listens on port ${port}.`);
}
