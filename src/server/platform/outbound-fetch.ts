import { AetherError, messageOf } from '../../common/errors.ts';
import { responseTo } from '../../common/http-response.ts';
import type { Author, OutboundGuard } from './outbound-guard.ts';
import { MINUTE } from './time.ts';

const SILENCE_MS = 5 * MINUTE;

/**
 * A `fetch` that connects to the address which the guard has checked. It follows no redirect, so credentials go only
 * where they were meant to, and it gives up on a peer that says nothing for five minutes.
 */
export function guardedFetch(guard: OutboundGuard, author: Author): typeof fetch {
  return async (input, init) => {
    const wanted = new Request(input, init);
    const url = new URL(wanted.url);
    const address = await guard.checkHost(url.hostname, author);
    const { request } = await (url.protocol === 'https:' ? import('node:https') : import('node:http'));
    const body = wanted.body ? Buffer.from(await wanted.arrayBuffer()) : undefined;
    const sending = request(url, {
      method: wanted.method,
      hostname: address,
      // The certificate is checked against the Host header.
      headers: { ...Object.fromEntries(wanted.headers), host: url.host },
      timeout: SILENCE_MS,
    });
    sending.on('timeout', () => sending.destroy(new Error('it stopped answering')));
    sending.end(body);
    try {
      // A Request's own signal stops following its source once the Request is collected.
      return await responseTo(sending, init?.signal);
    } catch (cause) {
      init?.signal?.throwIfAborted();
      throw new AetherError('connection_failed', `Cannot reach ${url.host}: ${messageOf(cause)}.`, {
        remedy: 'Check the address, and that it can be reached from the server.',
        cause,
      });
    }
  };
}

/** The same answer, whose body fails with `tooLarge` once it is past `maxBytes`. */
export function boundedAnswer(response: Response, maxBytes: number, tooLarge: () => Error): Response {
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream): void {
      bytes += chunk.length;
      if (bytes > maxBytes) throw tooLarge();
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter), response);
}
