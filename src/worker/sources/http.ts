import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { isIPv6 } from 'node:net';
import type { Source } from '../../common/results/tasks.ts';
import { NoTls, tlsOptions } from './session.ts';

/** Less than servers keep an idle connection, so that a request is not sent on one that is closing. */
const KEEP_ALIVE_MS = 2000;

export interface HttpRequest {
  path: string;
  /** With one, the request is a POST. */
  body?: string;
  headers?: Record<string, string>;
  signal: AbortSignal;
}

/** Talks to a source's checked address, and to no other: a redirect is an error. */
export class HttpClient {
  private readonly agent: http.Agent;

  constructor(private readonly source: Source) {
    const options = { keepAlive: true, timeout: KEEP_ALIVE_MS };
    const tls = tlsOptions(source);
    // An agent connects to its own `host`, if it has one.
    this.agent = tls
      ? new https.Agent({ ...options, ...tls, host: source.address })
      : new http.Agent(options);
  }

  send({ path, body, headers, signal }: HttpRequest): Promise<IncomingMessage> {
    const { address, host, port, user, password, tls } = this.source;
    const options = {
      agent: this.agent,
      host: address,
      port,
      path,
      signal,
      method: body === undefined ? 'GET' : 'POST',
      auth: user ? `${user}:${password}` : undefined,
      headers: { host: `${isIPv6(host) ? `[${host}]` : host}:${port}`, 'user-agent': 'Aether', ...headers },
    };
    return new Promise((resolve, reject) => {
      const request = (tls === 'disable' ? http : https).request(options, (response) => {
        const { statusCode = 0 } = response;
        if (statusCode < 300 || statusCode >= 400) return resolve(response);
        response.destroy();
        reject(new Error('it answered with a redirect, which Aether does not follow'));
      });
      request.on('error', (error) => {
        if (signal.reason?.name === 'TimeoutError') reject(new Error('it did not answer in time'));
        else reject(/wrong version number|packet length too long/.test(error.message) ? new NoTls() : error);
      });
      request.end(body);
    });
  }

  close(): void {
    this.agent.destroy();
  }
}

/** The start of a body that should be short, such as an error's. */
export async function excerptOf(response: IncomingMessage, maxLength = 20_000): Promise<string> {
  let text = '';
  for await (const chunk of response.setEncoding('utf8')) {
    text += chunk;
    if (text.length > maxLength) break;
  }
  return text.slice(0, maxLength);
}

/** For an answer that is not the database's own. Its body is not passed on: it could be any server's. */
export function unexpectedAnswer({ statusCode }: IncomingMessage, product: string): Error {
  if (statusCode === 401) return new Error('it refused the user or password');
  return new Error(`it answered with HTTP status ${statusCode}, and not as ${product} does`);
}
