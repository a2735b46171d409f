// A stand-in for the two calls of tailscaled's local API that sign-in uses, on a Unix socket of its own.
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { scratchDir } from './processes.ts';

export const SELF = { ID: 'nSelf', DNSName: 'aether.tailnet.test.', TailscaleIPs: ['127.0.0.1'] };

export async function startTailscaled() {
  const dir = scratchDir('tailscaled');
  const socket = join(dir, 'sock');
  const devices = new Map<string, object>();
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://local-tailscaled.sock');
    if (request.headers.host !== 'local-tailscaled.sock')
      return response.writeHead(403).end('invalid localapi request');
    if (pathname === '/localapi/v0/status') return response.end(JSON.stringify({ Self: SELF }));
    const device = pathname === '/localapi/v0/whois' && devices.get(searchParams.get('addr'));
    return device
      ? response.end(JSON.stringify(device))
      : response.writeHead(404).end('no match for IP:port');
  });
  await once(server.listen(socket), 'listening');
  return {
    env: { AETHER_TAILSCALE_SOCKET: socket },
    setDevice(address: string, user: { ID: number; LoginName: string; DisplayName?: string }, node = {}) {
      const Node = { StableID: `n${user.ID}`, Addresses: [`${address}/32`], ...node };
      devices.set(address, { Node, UserProfile: user, CapMap: null });
    },
    async stop() {
      server.close();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
