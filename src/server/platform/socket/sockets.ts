import type { IncomingMessage, Server } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { API_PREFIX } from '../../../common/operations/contract.ts';
import type { Config } from '../config.ts';
import { refuseCrossOrigin, secretOf } from '../http/credentials.ts';
import { COMMON_HEADERS } from '../http/headers.ts';
import type { Log } from '../log.ts';
import { ACCESS_TOPIC, type Caller, type Gate, may } from '../operations/gate.ts';
import type { Bus } from '../shared-state/shared-state.ts';
import type { Store } from '../store/store.ts';
import type { Channel } from './channel.ts';
import { type Admission, closeWithError, LiveConnection } from './connection.ts';

interface SocketParts {
  config: Config;
  store: Store;
  gate: Gate;
  bus: Bus;
  log: Log;
  channels: Channel[];
}

interface Target {
  channel: Channel;
  resourceId: string | undefined;
  query: URLSearchParams;
}

/** Serves the channels on an HTTP server. Returns the function that ends every socket. */
export function serveSockets(server: Server, parts: SocketParts): () => void {
  const { bus, log } = parts;
  const connections = new Set<LiveConnection>();
  const routes = parts.channels.map((channel) => ({
    channel,
    pattern: new RegExp(
      `^${API_PREFIX}/socket${channel.path.replace('{id}', '(?<id>[\\w-]{1,64})')}(?:\\?(?<query>.*))?$`,
    ),
    upgrader: new WebSocketServer({ noServer: true, maxPayload: channel.maxFrameBytes }).on(
      'wsClientError',
      (_, stream) => refuseHandshake(stream, '400 Bad Request'),
    ),
  }));

  server.on('upgrade', (request: IncomingMessage, stream: Duplex, head: Buffer) => {
    stream.on('error', (err) => log.debug({ err }, 'a socket broke'));
    const route = routes.find(({ pattern }) => pattern.test(request.url ?? ''));
    if (!route) return refuseHandshake(stream, '404 Not Found');
    const { id: resourceId, query } = route.pattern.exec(request.url ?? '')?.groups ?? {};
    const target = { channel: route.channel, resourceId, query: new URLSearchParams(query) };

    // A browser cannot see why a handshake failed, so a refusal too is upgraded, and told by its close code.
    const upgrade = (then: (socket: WebSocket) => void): void =>
      route.upgrader.handleUpgrade(request, stream, head, (socket) => {
        socket.on('error', (err) => log.debug({ err }, 'a socket broke'));
        then(socket);
      });
    const readmit = (): Promise<Admission> => admit(parts, request, target);
    admitFirst(parts, request, target).then(
      (admission) =>
        upgrade((socket) => {
          const about = { ...target, resourceId: subjectOf(target, admission.caller) };
          void serve(new LiveConnection({ ...about, socket, admission, readmit, log }), target);
        }),
      (error: unknown) => upgrade((socket) => closeWithError(socket, error, log)),
    );
  });

  async function serve(connection: LiveConnection, { channel }: Target): Promise<void> {
    connections.add(connection);
    await connection.serve(channel).catch((err: unknown) => log.error({ err }, 'a channel failed to close'));
    connections.delete(connection);
  }

  const unsubscribe = bus.subscribe(ACCESS_TOPIC, (orgId) => {
    for (const connection of connections) if (connection.caller.orgId === orgId) void connection.recheck();
  });

  return () => {
    unsubscribe();
    for (const { upgrader } of routes) {
      upgrader.close();
      for (const socket of upgrader.clients) socket.terminate();
    }
  };
}

function refuseHandshake(stream: Duplex, status: string): void {
  const headers = [...COMMON_HEADERS].map(([name, value]) => `${name}: ${value}\r\n`).join('');
  stream.end(`HTTP/1.1 ${status}\r\n${headers}Connection: close\r\nContent-Length: 0\r\n\r\n`, () =>
    stream.destroy(),
  );
}

function subjectOf({ resourceId }: Target, caller: Caller): string {
  return resourceId ?? caller.homeFolderId;
}

async function admit({ gate }: SocketParts, request: IncomingMessage, target: Target): Promise<Admission> {
  const caller = await gate.authenticate(secretOf(request), request);
  return { caller, standing: await gate.standing(caller, target.channel.type, subjectOf(target, caller)) };
}

async function admitFirst(parts: SocketParts, request: IncomingMessage, target: Target): Promise<Admission> {
  const { config, gate, store } = parts;
  const { channel } = target;
  const operation = `socket ${channel.path}`;
  refuseCrossOrigin(request, config);
  const caller = await gate.authenticate(secretOf(request), request);
  const resourceId = subjectOf(target, caller);
  await gate.authorize(caller, [may('view', channel.type, resourceId)], operation);
  if (caller.adminMode && target.resourceId) {
    await store.transact((tx) =>
      gate.audit(tx, { actor: caller, operation, outcome: 'done', targetId: resourceId }),
    );
  }
  return { caller, standing: await gate.standing(caller, channel.type, resourceId) };
}
