// SFTP's packets: four bytes of length, one of type, and the fields.
import { encode, partsOf, type WireValue } from '../../common/ssh/wire.ts';

/** As OpenSSH's client and server have them. */
export const MAX_PACKET_BYTES = 256 * 1024;
export const MAX_DATA_BYTES = MAX_PACKET_BYTES - 1024;

export const ANSWER = {
  version: 2,
  status: 101,
  handle: 102,
  data: 103,
  name: 104,
  attributes: 105,
  extended: 201,
};
export const STATUS = { ok: 0, end: 1, missing: 2, denied: 3, failed: 4, malformed: 5, unsupported: 8 };

/** A type, and the fields that follow the request's id. */
export type Answer = [type: number, ...fields: WireValue[]];

export function status(code: number, message: string): Answer {
  return [ANSWER.status, code, message, 'en'];
}

export function packetOf(type: number, fields: WireValue[]): Uint8Array[] {
  const parts = fields.flatMap(partsOf);
  const length = parts.reduce((sum, part) => sum + part.length, 1);
  return [encode(length), Uint8Array.of(type), ...parts];
}

export async function* readPackets(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let rest: Buffer = Buffer.alloc(0);
  let chunks: Buffer[] = [];
  let missing = 4;
  for await (const chunk of stream) {
    chunks.push(chunk);
    missing -= chunk.length;
    if (missing > 0) continue;
    rest = Buffer.concat([rest, ...chunks]);
    chunks = [];
    for (;;) {
      const length = rest.length < 4 ? 0 : rest.readUInt32BE();
      if (length > MAX_PACKET_BYTES) throw new Error('An SFTP packet is too large.');
      missing = 4 + length - rest.length;
      if (missing > 0) break;
      yield rest.subarray(4, 4 + length);
      rest = rest.subarray(4 + length);
    }
  }
}
