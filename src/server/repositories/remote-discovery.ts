// Git may neither look a name up nor follow a redirect, since the guard would see neither. So the way to the
// repository is walked here first, one checked step at a time, and git is handed its end.
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { isIPv6 } from 'node:net';
import { AetherError, messageOf } from '../../common/errors.ts';
import type { GitConfig } from './git.ts';
import type { Remote } from './remote-address.ts';

/** What git needs in order to fetch from a remote, and from nowhere else. */
export interface Route {
  location: string;
  config: GitConfig;
}

type HttpRemote = Remote & { kind: 'http' };

const REFS_PATH = '/info/refs';
const MAX_REDIRECTS = 5;
const PATIENCE_SECONDS = 60;

export async function discoverRoute(
  start: HttpRemote,
  checkHost: (host: string) => Promise<string>,
  signal: AbortSignal,
): Promise<Route> {
  let remote = start;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const url = new URL(`${remote.location}${REFS_PATH}?service=git-upload-pack`);
    const address = await checkHost(url.hostname);
    const { statusCode = 0, headers } = await askForRefs(url, address, remote, signal);
    if (statusCode >= 300 && statusCode < 400) remote = redirected(remote, url, headers.location);
    else if (statusCode !== 200) throw refusalOf(remote, statusCode);
    else if (!headers['content-type']?.startsWith('application/x-git-upload-pack'))
      throw notRepository(remote);
    else return { location: remote.location, config: pinnedTo(address, url, remote) };
  }
  throw new AetherError('connection_failed', `${start.location} redirects more than ${MAX_REDIRECTS} times.`);
}

async function askForRefs(
  url: URL,
  address: string,
  { authorization }: HttpRemote,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const { get } = await (url.protocol === 'https:' ? import('node:https') : import('node:http'));
  // The certificate is checked against the Host header. Some hosts answer only a client that is called git.
  const headers = { host: url.host, 'user-agent': 'git/2 (Aether)', ...(authorization && { authorization }) };
  const request = get(url, {
    hostname: address,
    headers,
    signal,
    agent: false,
    timeout: PATIENCE_SECONDS * 1000,
  });
  request.on('timeout', () => request.destroy(new Error(`no answer in ${PATIENCE_SECONDS} seconds`)));
  try {
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    return response.destroy();
  } catch (cause) {
    signal.throwIfAborted();
    throw new AetherError('connection_failed', `Could not reach ${url.host}: ${messageOf(cause).trim()}.`, {
      remedy: 'Check the address, and that the server running Aether can reach it.',
    });
  }
}

/** Credentials stay with the origin that they were given for. */
function redirected(remote: HttpRemote, from: URL, location = ''): HttpRemote {
  const to = URL.parse(location, from.href);
  if (!to?.pathname.endsWith(REFS_PATH)) throw notRepository(remote);
  if (to.protocol !== 'https:' && to.protocol !== from.protocol) {
    throw new AetherError('connection_failed', `${remote.location} redirects to an address without https.`);
  }
  return {
    kind: 'http',
    location: to.origin + to.pathname.slice(0, -REFS_PATH.length),
    authorization: to.origin === from.origin ? remote.authorization : null,
  };
}

function pinnedTo(address: string, url: URL, { authorization }: HttpRemote): GitConfig {
  const port = url.port || (url.protocol === 'https:' ? 443 : 80);
  return [
    [`protocol.${url.protocol.slice(0, -1)}.allow`, 'always'],
    ['http.curloptResolve', `*:${port}:${isIPv6(address) ? `[${address}]` : address}`],
    ['http.followRedirects', 'false'],
    ['http.extraHeader', authorization ? `Authorization: ${authorization}` : ''],
    ['http.lowSpeedLimit', '1'],
    ['http.lowSpeedTime', String(PATIENCE_SECONDS)],
  ];
}

export const WITH_TOKEN =
  'For a private repository, give a token that can read it: https://user:token@host/path.';

function refusalOf(remote: HttpRemote, status: number): AetherError {
  if (status === 404) return notRepository(remote);
  if (status !== 401 && status !== 403) {
    return new AetherError('connection_failed', `${remote.location} answered with status ${status}.`, {
      remedy: 'Check the address, or try again later.',
    });
  }
  const cause = remote.authorization ? 'refused the credentials' : 'needs credentials, or does not exist';
  return new AetherError('connection_failed', `${remote.location} ${cause}.`, { remedy: WITH_TOKEN });
}

function notRepository({ location }: HttpRemote): AetherError {
  return new AetherError('connection_failed', `No git repository was found at ${location}.`, {
    remedy: `Use the address that you would give to git clone. ${WITH_TOKEN}`,
  });
}
