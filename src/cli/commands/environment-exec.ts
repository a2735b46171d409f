import { finished } from 'node:stream/promises';
import { createWebSocketStream, WebSocket } from 'ws';
import { AetherError } from '../../common/errors.ts';
import { ENVIRONMENT_EXEC_PATH } from '../../common/homes/sockets.ts';
import { Conduit, MAX_CONDUIT_FRAME_BYTES } from '../../common/supervisor/conduit.ts';
import { readFrames } from '../../common/supervisor/frames.ts';
import { serverOf } from '../connection.ts';
import type { Login } from '../saved-login.ts';

/** Runs a command in the member's environment, on this process's own streams, and gives its exit status. */
export async function execute(login: Login, command: string[]): Promise<number> {
  const { url, ...options } = serverOf(login);
  const socket = new WebSocket(url.replace(/^http/, 'ws') + ENVIRONMENT_EXEC_PATH, options);
  const closed = new Promise<string>((resolve) => socket.on('close', (_, reason) => resolve(String(reason))));
  const stream = createWebSocketStream(socket).on('error', () => socket.terminate());
  // Once the server has closed, a write would fail and take the unread output with it.
  const write = stream._write.bind(stream);
  stream._write = (chunk, encoding, done) => write(chunk, encoding, () => done());
  const conduit = new Conduit(stream);
  conduit.send({ command });
  process.stdin.pipe(conduit.data).pipe(process.stdout);
  conduit.errors.pipe(process.stderr);

  const [last] = await Promise.allSettled([
    conduit.messages(readFrames(stream, MAX_CONDUIT_FRAME_BYTES)).next(),
  ]);
  process.stdin.destroy();
  const exitCode = last.status === 'fulfilled' ? Object(last.value.value).exitCode : undefined;
  if (typeof exitCode !== 'number')
    throw new AetherError('unavailable', (await closed) || `The connection to ${url} failed or was lost.`);
  socket.terminate();
  await Promise.all([conduit.data, conduit.errors].map((lane) => finished(lane, { writable: false })));
  return exitCode;
}
