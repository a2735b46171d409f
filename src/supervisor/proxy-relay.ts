import { existsSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { INSIDE, PROXY_SOCKET } from '../common/supervisor/layout.ts';

/** High, and below the range that the kernel hands out, so that an agent's own servers do not meet it. */
const PORT = 31_280;

const RELAY_URL = `http://127.0.0.1:${PORT}`;
const OWN_HOSTS = 'localhost,127.0.0.1,::1';

export const HAS_PROXY = existsSync(INSIDE.proxy);

export const PROXY_VARIABLES = {
  HTTP_PROXY: RELAY_URL,
  HTTPS_PROXY: RELAY_URL,
  NO_PROXY: OWN_HOSTS,
  http_proxy: RELAY_URL,
  https_proxy: RELAY_URL,
  no_proxy: OWN_HOSTS,
  NODE_USE_ENV_PROXY: '1',
};

/** Offers the outbound proxy on the sandbox's loopback. It listens only from the next turn, so this comes early. */
export function relayProxy(): void {
  const relay = createServer({ allowHalfOpen: true }, (client) => {
    const proxy = connect({ path: join(INSIDE.proxy, PROXY_SOCKET), allowHalfOpen: true });
    client.on('error', () => proxy.destroy());
    proxy.on('error', () => client.destroy());
    client.pipe(proxy).pipe(client);
  });
  relay.listen({ port: PORT, host: '127.0.0.1' });
}
