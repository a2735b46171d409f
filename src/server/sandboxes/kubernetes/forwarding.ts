// The supervisor's port, forwarded over a WebSocket. Unlike an exec, that takes no process in the pod, and so works
// when the agent has used them all up. Each message starts with its channel, and a channel's first names the port.
import { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';

export const FORWARDING_PROTOCOL = 'v4.channel.k8s.io';

const DATA = 0;
const PORT_BYTES = 2;
const GREETING_BYTES = 1;
const GREETING_MS = 30_000;
/** Balancers in front of an API server drop a connection that is silent, and a dead node closes none. */
const PING_MS = 20_000;

/** Gives the stream once the supervisor has greeted it, or else why it has not. */
export function streamOver(socket: WebSocket): Promise<Duplex | string> {
  const stream = new Duplex({
    allowHalfOpen: false,
    read: () => socket.resume(),
    write: (chunk: Buffer, _encoding, done) =>
      // What the supervisor has written must still be read after it has stopped reading.
      socket.send(Buffer.concat([Buffer.of(DATA), chunk]), () => done()),
    destroy(error, done): void {
      socket.terminate();
      done(error);
    },
  });
  let preamble = PORT_BYTES + GREETING_BYTES;
  return new Promise((resolve) => {
    const timer = setTimeout(() => fail('it took too long'), GREETING_MS).unref();
    function fail(why: string): void {
      resolve(why);
      socket.terminate();
    }
    socket.on('message', (message: Buffer) => {
      const bytes = message.subarray(1);
      if (message[0] !== DATA) return bytes.length > PORT_BYTES ? fail(bytes.toString()) : undefined;
      if (bytes.length > preamble && !stream.push(bytes.subarray(preamble))) socket.pause();
      preamble = Math.max(0, preamble - bytes.length);
      if (preamble > 0) return;
      clearTimeout(timer);
      resolve(stream);
    });
    socket.on('error', (error) => fail(error.message)).once('open', () => keepAlive(socket));
    socket.on('close', () => {
      clearTimeout(timer);
      resolve('the connection closed');
      stream.push(null);
    });
  });
}

function keepAlive(socket: WebSocket): void {
  let isAlive = true;
  for (const event of ['pong', 'message'])
    socket.on(event, () => {
      isAlive = true;
    });
  const timer = setInterval(() => {
    // A pong cannot get past data that either side is not reading.
    if (!isAlive && !socket.isPaused && socket.bufferedAmount === 0) return socket.terminate();
    isAlive = false;
    socket.ping();
  }, PING_MS).unref();
  socket.once('close', () => clearInterval(timer));
}
