import { once } from 'node:events';
import { readdirSync, readlinkSync } from 'node:fs';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { allProcesses, readKernelFile } from '../processes.ts';
import { HAS_PROXY } from '../proxy-relay.ts';
import type { Backend } from './backend.ts';

/** A server that was told `localhost` may listen on either. Each has the addresses that it is reached at. */
const LOOPBACKS = [
  { host: '127.0.0.1', table: '/proc/net/tcp', addresses: /^(0100007F|0+)$/ },
  { host: '::1', table: '/proc/net/tcp6', addresses: /^(0{24}01000000|0+)$/ },
];
const LISTENING = '0A';

export async function connectToPort(port: number, data: Duplex): Promise<Backend> {
  // Behind the proxy, the loopback is the sandbox's alone. Otherwise it may be the host's.
  for (const host of HAS_PROXY ? LOOPBACKS.map(({ host }) => host) : hostsOfOwnListeners(port)) {
    const socket = connect({ host, port, allowHalfOpen: true, noDelay: true });
    const [{ status }] = await Promise.allSettled([once(socket, 'connect')]);
    if (status === 'rejected') continue;
    socket.on('error', () => socket.destroy());
    data.pipe(socket).pipe(data);
    return {
      ended: new Promise((resolve) => socket.once('close', (hadError) => resolve(Number(hadError)))),
      hangUp: () => socket.destroy(),
    };
  }
  throw new Error(`Nothing in the sandbox listens on port ${port}.`);
}

function hostsOfOwnListeners(port: number): string[] {
  const own = new Set(allProcesses().flatMap(openedBy));
  const hosts = LOOPBACKS.filter(({ table, addresses }) =>
    readKernelFile(table)
      .split('\n')
      .some((line) => {
        const [, local = '', , state, , , , , , inode] = line.trim().split(/\s+/);
        const [address = '', hexPort = ''] = local.split(':');
        const isThere =
          state === LISTENING && Number.parseInt(hexPort, 16) === port && addresses.test(address);
        return isThere && own.has(`socket:[${inode}]`);
      }),
  );
  return hosts.map(({ host }) => host);
}

function openedBy(pid: number): string[] {
  const folder = `/proc/${pid}/fd`;
  const names = unlessGone(() => readdirSync(folder));
  return names.flatMap((name) => unlessGone(() => [readlinkSync(`${folder}/${name}`)]));
}

/** A process may end, or close a descriptor, while it is being read. */
function unlessGone(read: () => string[]): string[] {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ESRCH', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '')) return [];
    throw error;
  }
}
