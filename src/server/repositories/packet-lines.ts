// Git's wire framing: four hex digits of length, then the text.
import { AetherError } from '../../common/errors.ts';
import type { Bytes } from './git.ts';

export const FLUSH = '0000';
export const NO_COMMIT = '0'.repeat(40);

const MAX_SECTION_BYTES = 16 * 1024 * 1024;

export function packetLine(text: string): string {
  return (Buffer.byteLength(text) + 4).toString(16).padStart(4, '0') + text;
}

/** Reads the lines before the first flush. `whole` is the stream from its start again, those lines included. */
export async function peekSection(stream: Bytes): Promise<{ lines: string[]; whole: Bytes }> {
  const source = stream[Symbol.asyncIterator]();
  const seen: Uint8Array[] = [];
  let unread = Buffer.alloc(0);
  let size = 0;

  async function take(count: number): Promise<string> {
    while (unread.length < count) {
      const next = await source.next();
      if (next.done) throw notGit('it ends early');
      seen.push(next.value);
      unread = Buffer.concat([unread, next.value]);
    }
    const text = unread.toString('utf8', 0, count);
    unread = unread.subarray(count);
    return text;
  }

  const lines: string[] = [];
  for (let prefix = await take(4); prefix !== FLUSH; prefix = await take(4)) {
    const length = /^[0-9a-f]{4}$/i.test(prefix) ? Number.parseInt(prefix, 16) : 0;
    if (length < 4) throw notGit('a line has no length');
    size += length;
    if (size > MAX_SECTION_BYTES) throw new AetherError('too_large', 'The push names too many refs at once.');
    lines.push(await take(length - 4));
  }

  async function* whole(): Bytes {
    yield* seen;
    yield* { [Symbol.asyncIterator]: () => source };
  }
  return { lines, whole: whole() };
}

export function notGit(reason: string): AetherError {
  return new AetherError('invalid_input', `The request is not in git's protocol: ${reason}.`);
}
