import type { ClientRequest } from 'node:http';
import { Readable } from 'node:stream';
import { responseTo } from '../common/http-response.ts';

/**
 * `fetch`, over `node:http`. Node's own first compiles a parser, which takes longer than the rest of a short command.
 * It also gives up on an answer after five minutes, which a query or an import may rightly pass. No redirect is followed.
 */
export function fetchTrusting(ca: Buffer | undefined) {
  return async (url: string | URL, init: RequestInit = {}): Promise<Response> => {
    const { request } = await (String(url).startsWith('https:') ? import('node:https') : import('node:http'));
    const { method, body, signal } = init;
    const headers = Object.fromEntries(new Headers(init.headers));
    if (body instanceof Blob) headers['content-length'] = String(body.size);
    const outgoing = request(url, { method, headers, ca });
    if (!body || typeof body === 'string' || body instanceof Uint8Array) outgoing.end(body);
    else upload(outgoing, body instanceof Blob ? body.stream() : (body as AsyncIterable<Uint8Array>));
    return responseTo(outgoing, signal);
  };
}

function upload(outgoing: ClientRequest, body: AsyncIterable<Uint8Array>): void {
  const bytes = Readable.from(body);
  bytes.on('error', (error) => outgoing.destroy(error)).pipe(outgoing);
  // A refusal may come before the whole of an upload has gone.
  outgoing.on('response', (refusal) => refusal.on('end', () => outgoing.writableEnded || outgoing.destroy()));
  outgoing.on('close', () => bytes.destroy());
}
