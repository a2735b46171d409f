import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';

const WITHOUT_BODY = [204, 205, 304];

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
    const answer = await new Promise<IncomingMessage>((resolve, reject) => {
      const outgoing = request(url, { method, headers, ca, signal: signal ?? undefined }, resolve);
      outgoing.on('error', reject);
      if (!body || typeof body === 'string' || body instanceof Uint8Array) return void outgoing.end(body);
      const bytes = Readable.from(body instanceof Blob ? body.stream() : (body as AsyncIterable<Uint8Array>));
      bytes.on('error', (error) => outgoing.destroy(error)).pipe(outgoing);
      // A refusal may come before the whole of an upload has gone.
      outgoing.on('response', (refusal) =>
        refusal.on('end', () => outgoing.writableEnded || outgoing.destroy()),
      );
      outgoing.on('close', () => bytes.destroy());
    });
    const status = answer.statusCode as number;
    return new Response(
      WITHOUT_BODY.includes(status) ? void answer.resume() : (answer as unknown as ReadableStream),
      {
        status,
        headers: answer.headers as Record<string, string>,
      },
    );
  };
}
