import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { INSIDE, PROXY_SOCKET } from '../common/supervisor/layout.ts';

/** High, and below the range that the kernel hands out, so that an agent's own servers do not meet it. */
const PORT = 31_280;

/** Offers the host's outbound proxy on the sandbox's loopback, and gives the variables that point at it. */
export function relayProxy(): Record<string, string> {
  const relay = createServer({ allowHalfOpen: true }, (client) => {
    const proxy = connect({ path: join(INSIDE.proxy, PROXY_SOCKET), allowHalfOpen: true });
    client.on('error', () => proxy.destroy());
    proxy.on('error', () => client.destroy());
    client.pipe(proxy).pipe(client);
  });
  relay.listen({ port: PORT, host: '127.0.0.1' });

  const url = `http://127.0.0.1:${PORT}`;
  const own = 'localhost,127.0.0.1,::1';
  return {
    HTTP_PROXY: url,
    HTTPS_PROXY: url,
    NO_PROXY: own,
    http_proxy: url,
    https_proxy: url,
    no_proxy: own,
    NODE_USE_ENV_PROXY: '1',
  };
}
