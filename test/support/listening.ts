import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import type { AddressInfo, Server, Socket } from 'node:net';
import { join } from 'node:path';
import { scratchDir } from './processes.ts';

/** Starts a server on a free loopback port. Stopping it drops its connections. */
export async function listen(server: Server) {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    async stop() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** A new self-signed certificate for a host name. */
export function certificateFor(host: string) {
  const dir = scratchDir('certificate');
  const options = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key -out cert -subj /CN=${host}`;
  execFileSync('openssl', [...options.split(' '), '-addext', `subjectAltName=DNS:${host}`], {
    cwd: dir,
    stdio: 'pipe',
  });
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(dir, name), 'utf8'));
  rmSync(dir, { recursive: true });
  return { key, cert };
}

export function credentialsOf(request) {
  return Buffer.from(request.headers.authorization?.slice('Basic '.length) ?? '', 'base64').toString();
}
