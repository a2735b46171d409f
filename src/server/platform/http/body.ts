import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { formatBytes } from '../../../common/bytes.ts';
import { AetherError } from '../../../common/errors.ts';

/** A request's body, which fails with `too_large` past `maxBytes`: at once, if the request states its length. */
export function limitedBody(request: IncomingMessage, maxBytes: number): Readable {
  const tooLarge = (): AetherError =>
    new AetherError('too_large', `The request is larger than the limit of ${formatBytes(maxBytes)}.`, {
      details: { maxBytes },
    });
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge();

  async function* chunks(): AsyncGenerator<Buffer> {
    let size = 0;
    // The socket must outlive a refusal, or the client would never see it.
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      size += chunk.length;
      if (size > maxBytes) throw tooLarge();
      yield chunk;
    }
  }
  return Readable.from(chunks(), { objectMode: false });
}

/** The JSON object that a request holds. No body at all is the empty object. */
export async function readJsonObject(request: IncomingMessage, maxBytes: number): Promise<object> {
  const { 'content-length': length = '0', 'transfer-encoding': chunked } = request.headers;
  if (length === '0' && !chunked) return {};
  const value = await json(limitedBody(request, maxBytes)).catch((error: unknown) => {
    if (!(error instanceof SyntaxError)) throw error;
    throw new AetherError('malformed_json', `The request body is not valid JSON: ${error.message}.`);
  });
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new AetherError('invalid_input', 'The request body must be a JSON object.');
  }
  return value;
}
