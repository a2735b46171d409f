// Git's wire framing: four hex digits of length, then the text.
import { AetherError } from '../../common/errors.ts';
import type { Bytes } from './git.ts';

export const FLUSH = '0000';
export const NO_COMMIT = '0'.repeat(40);

const MAX_SECTION_BYTES = 16 * 1024 * 1024;

export function packetLine(text: string): string {
  return prefixOf(text) + text;
}

/** These lines, and a flush. */
export function sectionOf(lines: Buffer[]): Buffer {
  return Buffer.concat([...lines.flatMap((line) => [Buffer.from(prefixOf(line)), line]), Buffer.from(FLUSH)]);
}

function prefixOf(content: string | Buffer): string {
  return (Buffer.byteLength(content) + 4).toString(16).padStart(4, '0');
}

/** The contents of the packets in something that git itself wrote, without its flushes. */
export function splitPackets(bytes: Buffer): Buffer[] {
  const packets: Buffer[] = [];
  for (let at = 0; at < bytes.length; ) {
    const length = Math.max(Number.parseInt(bytes.toString('latin1', at, at + 4), 16) || 0, 4);
    if (length > 4) packets.push(bytes.subarray(at + 4, at + length));
    at += length;
  }
  return packets;
}

/** Reads the lines before the first flush. `rest` is what follows that flush. */
export async function readSection(stream: Bytes): Promise<{ lines: Buffer[]; rest: Bytes }> {
  const source = stream[Symbol.asyncIterator]();
  let unread = Buffer.alloc(0);
  let size = 0;

  async function take(count: number): Promise<Buffer> {
    while (unread.length < count) {
      const next = await source.next();
      if (next.done) throw notGit('it ends early');
      unread = Buffer.concat([unread, next.value]);
    }
    const taken = unread.subarray(0, count);
    unread = unread.subarray(count);
    return taken;
  }

  const lines: Buffer[] = [];
  for (let prefix = String(await take(4)); prefix !== FLUSH; prefix = String(await take(4))) {
    const length = /^[0-9a-f]{4}$/i.test(prefix) ? Number.parseInt(prefix, 16) : 0;
    if (length < 4) throw notGit('a line has no length');
    size += length;
    if (size > MAX_SECTION_BYTES) throw new AetherError('too_large', 'The push names too many refs at once.');
    lines.push(await take(length - 4));
  }

  async function* rest(): Bytes {
    yield unread;
    yield* { [Symbol.asyncIterator]: () => source };
  }
  return { lines, rest: rest() };
}

export function notGit(reason: string): AetherError {
  return new AetherError('invalid_input', `The request is not in git's protocol: ${reason}.`);
}
