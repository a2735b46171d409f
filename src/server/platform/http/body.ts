import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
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
  const value = parseJson(await buffer(limitedBody(request, maxBytes)));
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new AetherError('invalid_input', 'The request body must be a JSON object.');
  }
  return value;
}

function parseJson(bytes: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (error) {
    const cause = error instanceof SyntaxError ? error.message : 'it is not UTF-8 text';
    throw new AetherError('malformed_json', `The request body is not valid JSON: ${cause}.`, {
      remedy: 'Send a JSON object in UTF-8, not compressed and not as a form.',
    });
  }
}
