import { once } from 'node:events';
import {
  createServer,
  request as httpRequest,
  type IncomingMessage,
  type Server,
  type ServerResponse,
  STATUS_CODES,
} from 'node:http';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { AetherError, hasCode, messageOf } from '../common/errors.ts';

/** The guard: gives the address to connect to for a host, or throws. */
export type AddressOf = (host: string) => Promise<string>;

const MAX_CONNECTIONS = 4096;

/** Headers that are about one hop, and so stop at a proxy. */
const HOP_HEADERS = /^(connection|keep-alive|proxy-.*|te|upgrade)$/i;

/** A forward proxy. It follows no redirect itself, so each one comes back through the guard. */
export function createProxy(addressOf: AddressOf): Server {
  // A large upload may take any time.
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    forward(request, response, addressOf).catch((error: unknown) => {
      const { status, text } = explain(error);
      if (response.headersSent) response.destroy();
      else response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(text);
    });
  });
  server.on('connect', (request: IncomingMessage, client: Duplex, head: Buffer) => {
    client.on('error', () => client.destroy());
    tunnel(request, client, head, addressOf).catch((error: unknown) => {
      const { status, text } = explain(error);
      const headers = `content-type: text/plain; charset=utf-8\r\ncontent-length: ${Buffer.byteLength(text)}`;
      client.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n\r\n${text}`, () =>
        client.destroy(),
      );
    });
  });
  server.maxConnections = MAX_CONNECTIONS;
  return server;
}

async function forward(
  request: IncomingMessage,
  response: ServerResponse,
  addressOf: AddressOf,
): Promise<void> {
  const url = URL.parse(request.url ?? '');
  if (url?.protocol !== 'http:') throw badRequest('A request must name a whole http:// address.');
  const upstream = httpRequest({
    host: await addressOf(url.hostname),
    port: url.port,
    method: request.method,
    path: url.pathname + url.search,
    headers: { ...endToEnd(request), host: url.host },
    agent: false,
  });
  if (response.destroyed) upstream.destroy();
  response.on('close', () => upstream.destroy());
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    request.pipe(upstream.on('response', resolve).on('error', reject));
  });
  await pipeline(answer, response.writeHead(answer.statusCode ?? 502, endToEnd(answer)));
}

async function tunnel(
  request: IncomingMessage,
  client: Duplex,
  head: Buffer,
  addressOf: AddressOf,
): Promise<void> {
  const port = Number(request.url?.match(/:(\d+)$/)?.[1]);
  const url = URL.parse(`http://${request.url}`);
  if (!url || !port) throw badRequest('CONNECT must name a host and a port.');
  const upstream = connect({ host: await addressOf(url.hostname), port, allowHalfOpen: true, noDelay: true });
  await once(upstream, 'connect');
  if (client.destroyed) return void upstream.destroy();

  upstream.on('error', () => client.destroy());
  client.on('close', () => upstream.end(() => upstream.destroy()));
  client.write('HTTP/1.1 200 Connection established\r\n\r\n');
  upstream.write(head);
  client.pipe(upstream).pipe(client);
}

function endToEnd({ headers }: IncomingMessage): IncomingMessage['headers'] {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADERS.test(name)));
}

function badRequest(message: string): AetherError {
  return new AetherError('invalid_input', message);
}

function explain(error: unknown): { status: number; text: string } {
  const status = hasCode(error, 'address_refused', 'invalid_input') ? error.status : 502;
  const remedy = error instanceof AetherError && error.remedy ? ` ${error.remedy}` : '';
  return { status, text: `Aether's proxy: ${messageOf(error)}${remedy}\n` };
}
