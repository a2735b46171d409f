// The server's one port, for HTTP or HTTPS.
import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { AetherError, messageOf } from '../../../common/errors.ts';
import type { Config } from '../config.ts';
import type { Log } from '../log.ts';
import type { Shutdown } from '../shutdown.ts';
import { WebSocketAwareRequest } from '../socket/request.ts';
import { HOUR, MINUTE } from '../time.ts';
import { arrivalOf } from './arrival.ts';
import { type Certificate, followRenewals } from './certificate.ts';
import { COMMON_HEADERS, deservesHsts, HSTS } from './headers.ts';
import type { HttpEnv } from './rest.ts';

const OPTIONS = {
  // The default of five minutes would cut a large upload short.
  requestTimeout: HOUR,
  // Longer than proxies keep an idle connection, or one would now and then send on a closing one and answer 502.
  keepAliveTimeout: 3 * MINUTE,
  IncomingMessage: WebSocketAwareRequest,
};

export interface Listener {
  server: Server;
  /** Resolves with the origin for links. */
  listen(): Promise<string>;
  close(): void;
}

export function createListener(
  app: Hono<HttpEnv>,
  { config, log, shutdown }: { config: Config; log: Log; shutdown: Shutdown },
  certificate: Certificate | undefined,
): Listener {
  const route = getRequestListener(app.fetch);
  // Before any routing, so that a request too malformed to be routed is answered with them too.
  const answer: RequestListener = (request, response) => {
    response.setHeaders(COMMON_HEADERS);
    if (deservesHsts(arrivalOf(request, config), config))
      response.setHeader('strict-transport-security', HSTS);
    if (shutdown.hasBegun) response.setHeader('connection', 'close');
    shutdown.waitFor(new Promise((resolve) => response.once('close', resolve)));
    void route(request, response);
  };
  const server = certificate
    ? serveSecurely(answer, { config, log }, certificate)
    : createServer(OPTIONS, answer);
  return {
    server,
    listen: () => listen(server, config),
    close: () => server.close().closeAllConnections(),
  };
}

function serveSecurely(
  answer: RequestListener,
  { config, log }: { config: Config; log: Log },
  first: Certificate,
): Server {
  const server = createSecureServer(OPTIONS, answer);
  function use({ pair, fault }: Certificate): void {
    server.setSecureContext(pair);
    if (fault) log.warn(fault);
  }
  use(first);
  return server.once('close', followRenewals(config, log, use));
}

async function listen(server: Server, { host, port, publicUrl, tlsCert }: Config): Promise<string> {
  await once(server.listen(port, host), 'listening').catch((cause: unknown) => {
    throw new AetherError('bad_config', `Cannot listen on port ${port} of ${host}: ${messageOf(cause)}.`, {
      remedy: 'Stop what is using it, or choose another with --port or --host.',
    });
  });
  const bound = server.address() as AddressInfo;
  const isEverywhere = bound.address === '0.0.0.0' || bound.address === '::';
  const name = isEverywhere ? 'localhost' : host.includes(':') ? `[${host}]` : host;
  return publicUrl ?? `${tlsCert ? 'https' : 'http'}://${name}:${bound.port}`;
}
