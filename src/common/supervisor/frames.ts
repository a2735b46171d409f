// How the server and a supervisor talk over a byte stream. A frame is one byte of kind, four of length
// (big-endian), and a payload: JSON text or plain bytes.

const JSON_KIND = 0;
const BYTES_KIND = 1;
const HEADER_BYTES = 5;

export type Frame = { kind: 'json'; value: unknown } | { kind: 'bytes'; bytes: Buffer };

export function jsonFrame(value: unknown): Buffer {
  return frameOf(JSON_KIND, Buffer.from(JSON.stringify(value)));
}

export function bytesFrame(...parts: Uint8Array[]): Buffer {
  return frameOf(BYTES_KIND, ...parts);
}

function frameOf(kind: number, ...parts: Uint8Array[]): Buffer {
  const header = Buffer.alloc(HEADER_BYTES, kind);
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  header.writeUInt32BE(length, 1);
  return Buffer.concat([header, ...parts]);
}

/**
 * Reads frames only as fast as they are taken. Throws on an unknown kind, and on a length above `maxBytes`
 * before any of it is stored. A frame that the stream's end cuts short is never given.
 */
export async function* readFrames(stream: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<Frame> {
  let chunks: Buffer[] = [];
  let size = 0;
  let needed = HEADER_BYTES;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size < needed) continue;

    let rest = chunks.length === 1 ? chunk : Buffer.concat(chunks);
    for (needed = lengthOf(rest, maxBytes); needed <= rest.length; needed = lengthOf(rest, maxBytes)) {
      const bytes = rest.subarray(HEADER_BYTES, needed);
      yield rest[0] === JSON_KIND
        ? { kind: 'json', value: JSON.parse(bytes.toString()) }
        : { kind: 'bytes', bytes };
      rest = rest.subarray(needed);
    }
    chunks = rest.length > 0 ? [rest] : [];
    size = rest.length;
  }
}

/** The whole length of the frame that starts here, as far as that is known yet. */
function lengthOf(bytes: Buffer, maxBytes: number): number {
  if (bytes.length < HEADER_BYTES) return HEADER_BYTES;
  if (bytes[0] !== JSON_KIND && bytes[0] !== BYTES_KIND) throw new Error('A frame is of no known kind.');
  const length = bytes.readUInt32BE(1);
  if (length > maxBytes) throw new Error(`A frame is larger than ${maxBytes} bytes.`);
  return HEADER_BYTES + length;
}
