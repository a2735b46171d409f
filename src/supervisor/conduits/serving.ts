import type { Socket } from 'node:net';
import { finished } from 'node:stream/promises';
import { Conduit } from '../../common/supervisor/conduit.ts';
import type { ConduitRequest, Control } from '../../common/supervisor/conduit-protocol.ts';
import type { Frame } from '../../common/supervisor/frames.ts';
import { serveSftp } from '../sftp/serving.ts';
import type { Backend } from './backend.ts';
import { startCommand } from './commands.ts';
import { connectToPort } from './ports.ts';

/** Resolves once the backend has ended and all that it wrote is sent, or the server has gone. */
export async function serveConduit(
  request: ConduitRequest,
  socket: Socket,
  frames: AsyncIterable<Frame>,
  agentEnv: Record<string, string>,
): Promise<{ exitCode: number }> {
  const conduit = new Conduit(socket);
  const backend = await open(request, conduit, agentEnv);
  conduit.send({ type: 'opened' });
  void Promise.allSettled([obey(conduit.messages(frames), backend)]).then(() => backend.hangUp());
  const exitCode = await backend.ended;
  const lanes = [conduit.data, conduit.errors];
  await Promise.all(lanes.map((lane) => finished(lane.end(), { readable: false })));
  return { exitCode };
}

async function open(
  request: ConduitRequest,
  conduit: Conduit,
  agentEnv: Record<string, string>,
): Promise<Backend> {
  switch (request.type) {
    case 'exec':
      return startCommand({ ...request, env: { ...agentEnv, ...request.env } }, conduit);
    case 'connect':
      return connectToPort(request.port, conduit.data);
    case 'sftp':
      return serveSftp(conduit.data);
  }
}

async function obey(messages: AsyncIterable<unknown>, backend: Backend): Promise<void> {
  for await (const message of messages) backend.control?.(message as Control);
}
