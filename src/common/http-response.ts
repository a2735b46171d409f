import { once } from 'node:events';
import type { ClientRequest, IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';

const STATUSES_WITHOUT_BODY = [204, 205, 304];
const CHUNKS_AHEAD = 16;

/**
 * The answer to a `node:http` request, as `fetch` would give it. The request must not have a `signal` of its own: once
 * the whole answer has come, that one fails the connection with an error that nothing can catch.
 */
export async function responseTo(request: ClientRequest, signal?: AbortSignal | null): Promise<Response> {
  let message: IncomingMessage | undefined;
  const abort = (): void => void (message ?? request).destroy(signal?.reason);
  signal?.addEventListener('abort', abort);
  request.on('close', () => signal?.removeEventListener('abort', abort));
  request.on('error', (error) => message?.destroy(error));
  if (signal?.aborted) abort();
  message = (await once(request, 'response'))[0] as IncomingMessage;

  const status = message.statusCode as number;
  const headers = Object.entries(message.headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  if (STATUSES_WITHOUT_BODY.includes(status)) {
    message.resume();
    return new Response(null, { status, headers });
  }
  const body = Readable.toWeb(message, { strategy: { highWaterMark: CHUNKS_AHEAD } });
  return new Response(body as ReadableStream, { status, headers });
}
