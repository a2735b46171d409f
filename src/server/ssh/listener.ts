// The SSH port. The protocol's code is loaded when the first connection comes.
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { AetherError, messageOf } from '../../common/errors.ts';
import type { Config } from '../platform/index.ts';

const DEFAULT_PORT = 2222;
const MAX_CONNECTIONS = 2000;

export interface Listening {
  port: number | null;
  /** Why there is no port. */
  problem: string | null;
  close(): void;
}

/** A port that was asked for must be had. Without the default one, as beside another server, all else works. */
export async function listen(
  { host, sshPort }: Pick<Config, 'host' | 'sshPort'>,
  serve: (socket: Socket) => void,
  defaultPort = DEFAULT_PORT,
): Promise<Listening> {
  const without = (problem: string): Listening => ({ port: null, problem, close(): void {} });
  if (sshPort === 'off') return without('SSH is turned off on this server.');

  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on('error', () => socket.destroy()).on('close', () => sockets.delete(socket));
    serve(socket);
  });
  server.maxConnections = MAX_CONNECTIONS;
  const port = sshPort ?? defaultPort;
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    if (sshPort === undefined)
      return without(
        `SSH is off, since port ${port} was not free when the server started. AETHER_SSH_PORT sets another.`,
      );
    throw new AetherError(
      'bad_config',
      `Cannot listen for SSH on port ${port} of ${host}: ${messageOf(cause)}.`,
      {
        remedy: 'Stop what is using it, or set AETHER_SSH_PORT to another port or to off.',
      },
    );
  }
  return {
    port: (server.address() as AddressInfo).port,
    problem: null,
    close(): void {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
