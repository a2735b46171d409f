// `aether forward`: each WebSocket is a conduit to one port, so it needs neither a key nor the SSH port.
import { finished } from 'node:stream/promises';
import { AetherError } from '../../common/errors.ts';
import { type Conduit, MAX_CONDUIT_FRAME_BYTES } from '../../common/supervisor/conduit.ts';
import type { Channel, Connection, Session } from '../platform/index.ts';
import { conduitSession } from '../sandboxes/index.ts';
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

  async function carry(conduit: Conduit): Promise<void> {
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
  async function listen(messages: AsyncIterable<unknown>): Promise<void> {
    for await (const _ of messages) throw new AetherError('invalid_input', 'A forward carries only bytes.');
  }
  const session = conduitSession(connection, leaving, ({ conduit, messages }) =>
    Promise.race([carry(conduit), listen(messages)]),
  );
  return { ...session, recheck: () => destination.recheck(connection.caller) };
}
