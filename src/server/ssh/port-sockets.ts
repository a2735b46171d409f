// `aether forward`: each WebSocket is a conduit to one port, so it needs neither a key nor the SSH port.
import { Duplex } from 'node:stream';
import { finished } from 'node:stream/promises';
import { AetherError } from '../../common/errors.ts';
import { Conduit, MAX_CONDUIT_FRAME_BYTES } from '../../common/supervisor/conduit.ts';
import { readFrames } from '../../common/supervisor/frames.ts';
import type { Channel, Connection, Session } from '../platform/index.ts';
import { admit, openPort } from './destinations.ts';
import type { Parts } from './parts.ts';

export function portChannels(parts: Parts): Channel[] {
  const maxFrameBytes = 2 * MAX_CONDUIT_FRAME_BYTES;
  return [
    {
      path: '/runs/{id}/port',
      type: 'run',
      maxFrameBytes,
      open: (connection) => relay(parts, connection, connection.resourceId),
    },
    {
      path: '/environment/port',
      type: 'resource',
      maxFrameBytes,
      open: (connection) => relay(parts, connection),
    },
  ];
}

async function relay(parts: Parts, connection: Connection, runId?: string): Promise<Session> {
  const { caller, query } = connection;
  const leaving = new AbortController();
  const destination = await admit(parts, caller, { runId, operation: 'ssh.forward' }, leaving.signal);
  const socket = new Duplex({
    read(): void {},
    write: (frame, _encoding, done) => connection.send(frame, () => done()),
  });
  const conduit = new Conduit(socket);

  async function carry(): Promise<void> {
    const port = Number(query.get('number'));
    const { input, output, exited } = await openPort(parts, { caller, destination, port }, leaving.signal);
    conduit.send({ type: 'opened' });
    conduit.data.pipe(input);
    output.pipe(conduit.data, { end: false });
    // A lost sandbox ends the output too, which must not pass for the end of an answer.
    output.on('end', () => leaving.signal.aborted || conduit.data.end());
    exited.catch(() => leaving.abort());
    await Promise.all([exited, finished(conduit.data, { readable: false })]);
  }
  async function listen(): Promise<void> {
    for await (const _ of conduit.messages(readFrames(socket, MAX_CONDUIT_FRAME_BYTES)))
      throw new AetherError('invalid_input', 'A forward carries only bytes.');
  }
  Promise.race([carry(), listen()]).then(
    () => connection.close(),
    (error: unknown) => connection.close(socket.destroyed ? undefined : error),
  );
  return {
    receive: (frame) => void socket.push(frame),
    recheck: () => destination.recheck(connection.caller),
    closed(): void {
      leaving.abort();
      socket.destroy();
    },
  };
}
