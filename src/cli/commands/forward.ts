// `aether forward`: a port on this machine's loopback, each of whose connections is a socket to the server.
import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { createWebSocketStream, WebSocket } from 'ws';
import { AetherError, ERROR_STATUS, hasCode, messageOf } from '../../common/errors.ts';
import { portSocketPath, SSH_USERS } from '../../common/ssh/names.ts';
import { Conduit, MAX_CONDUIT_FRAME_BYTES } from '../../common/supervisor/conduit.ts';
import { readFrames } from '../../common/supervisor/frames.ts';
import { connect, serverOf } from '../connection.ts';
import { resolveId } from '../names.ts';
import { print, printable, say } from '../output.ts';

interface Options {
  run: string;
  port: number;
  local: number | undefined;
  asJson: boolean;
}

const HERE = '127.0.0.1';
/** After these there is no use in trying again. */
const FINAL = (['unauthenticated', 'forbidden', 'not_found', 'conflict'] as const).map(
  (code) => 4000 + ERROR_STATUS[code],
);

/** Goes on until it is interrupted, or the member can no longer reach the run. */
export async function forward({ run, port, local, asJson }: Options): Promise<void> {
  const login = await connect();
  const target = run === SSH_USERS.environment ? run : await resolveId(login.api, 'run', run);
  const { url, ...socketOptions } = serverOf(login);
  const open = (): WebSocket =>
    new WebSocket(url.replace(/^http/, 'ws') + portSocketPath(target, port), socketOptions);

  let lastComplaint = '';
  const complain = (error: unknown): void => {
    if (hasCode(error, 'forbidden')) throw error;
    if (messageOf(error) !== lastComplaint) say(messageOf(error));
    lastComplaint = messageOf(error);
  };
  await carry(open()).catch(complain);

  const clients = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true, noDelay: true });
  await listen(server, port, local);
  const address = `http://${HERE}:${(server.address() as AddressInfo).port}`;
  print(asJson ? JSON.stringify({ url: address }) : address);
  say(`Forwarding to port ${port}. Ctrl-C stops it.`);
  try {
    await new Promise((_, reject) => {
      server.on('error', reject).on('connection', (client) => {
        clients.add(client.on('close', () => clients.delete(client)));
        carry(open(), client).catch(complain).catch(reject);
      });
    });
  } finally {
    server.close();
    for (const client of clients) client.destroy();
  }
}

async function listen(server: Server, port: number, local: number | undefined): Promise<void> {
  try {
    await once(server.listen(local ?? port, HERE), 'listening');
  } catch (cause) {
    if (local === undefined) return listen(server, port, 0);
    throw new AetherError('bad_config', `Cannot listen on port ${local}: ${messageOf(cause)}.`, {
      remedy: 'Choose another with --local.',
    });
  }
}

/** Carries one connection to its end. Without a client, it only tries whether one could be made. */
async function carry(socket: WebSocket, client?: Socket): Promise<void> {
  const closed = new Promise<[number, string]>((resolve) =>
    socket.on('close', (code, reason) => resolve([code, String(reason)])),
  );
  const stream = createWebSocketStream(socket);
  const conduit = new Conduit(stream.on('error', () => socket.terminate()));
  client?.on('error', () => socket.terminate());
  await Promise.allSettled([relay(conduit, stream, client ?? (() => socket.close(1000)))]);
  const [code, reason] = await closed;
  if (code === 1000) return void client?.unpipe().resume();
  const hasLeft = client?.destroyed;
  // A reset, so that half an answer does not pass for a whole one.
  if (!hasLeft) client?.resetAndDestroy();
  if (FINAL.includes(code)) throw new AetherError('forbidden', printable(reason));
  if (!hasLeft)
    throw new AetherError('connection_failed', printable(reason) || 'The server cannot be reached.');
}

/** The one message says that the port has been reached. */
async function relay(conduit: Conduit, stream: Duplex, client: Socket | (() => void)): Promise<void> {
  const frames = readFrames(stream.iterator({ destroyOnReturn: false }), MAX_CONDUIT_FRAME_BYTES);
  for await (const _ of conduit.messages(frames)) {
    if (typeof client === 'function') client();
    else client.pipe(conduit.data).pipe(client);
  }
}
