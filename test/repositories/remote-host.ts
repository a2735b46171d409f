// A git host on loopback, made of git's own upload-pack, for imports to copy from.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { GIT_ENV } from './clones.ts';

/** Not the address that git would find for a `.localhost` name, so on Linux it gets here only if pinned. */
export const HOST_ADDRESS = process.platform === 'linux' ? '127.0.0.2' : '127.0.0.1';

/** Answers a request in the host's place, and says whether it did. */
type Intercept = (request: IncomingMessage, response: ServerResponse) => unknown;

/** Serves the repository in `dir` under any path. */
export async function startRemoteHost(dir: string, intercept: Intercept = () => false) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    if (intercept(request, response)) return;
    const lists = request.method === 'GET';
    const kind = lists ? 'advertisement' : 'result';
    response.setHeader('content-type', `application/x-git-upload-pack-${kind}`);
    if (lists) response.write('001e# service=git-upload-pack\n0000');
    const args = ['upload-pack', '--stateless-rpc', ...(lists ? ['--advertise-refs'] : []), dir];
    const git = spawn('git', args, { env: GIT_ENV });
    request.pipe(git.stdin);
    git.stdout.pipe(response);
  });
  await once(server.listen(0, HOST_ADDRESS), 'listening');
  const { port } = server.address() as AddressInfo;
  return { port, requests, stop: () => server.close().closeAllConnections() };
}
