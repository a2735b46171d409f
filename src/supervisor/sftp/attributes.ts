// A file's attributes, as version 3 of SFTP has them.
import type { Stats } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import type { WireReader, WireValue } from '../../common/ssh/wire.ts';

const HAS = { size: 1, owner: 2, mode: 4, times: 8 };
const HALF_A_YEAR_MS = 182 * 24 * 3600 * 1000;

export interface Attributes {
  size?: number;
  owner?: [uid: number, gid: number];
  mode?: number;
  times?: [accessed: number, modified: number];
}

/** Extensions may follow them, and mean nothing here. */
export function readAttributes(reader: WireReader): Attributes {
  const flags = reader.uint32();
  return {
    size: flags & HAS.size ? reader.uint64() : undefined,
    owner: flags & HAS.owner ? [reader.uint32(), reader.uint32()] : undefined,
    mode: flags & HAS.mode ? reader.uint32() & 0o7777 : undefined,
    times: flags & HAS.times ? [reader.uint32(), reader.uint32()] : undefined,
  };
}

export function attributesOf({ size, uid, gid, mode, atimeMs, mtimeMs }: Stats): WireValue[] {
  const flags = HAS.size | HAS.owner | HAS.mode | HAS.times;
  return [flags, BigInt(size), uid, gid, mode, Math.floor(atimeMs / 1000), Math.floor(mtimeMs / 1000)];
}

export type Changeable = Pick<FileHandle, 'truncate' | 'chown' | 'chmod' | 'utimes'>;

export async function applyAttributes(
  file: Changeable,
  { size, owner, mode, times }: Attributes,
): Promise<void> {
  if (size !== undefined) await file.truncate(size);
  if (mode !== undefined) await file.chmod(mode);
  if (times) await file.utimes(...times);
  if (owner) await file.chown(...owner);
}

/** The line of `ls -l` that goes before a name. */
export function listingOf(stats: Stats): string {
  const kind = '?pc?d?b?-?l?s???'[stats.mode >> 12];
  const rights = [...'rwxrwxrwx'].map((letter, index) => (stats.mode & (0o400 >> index) ? letter : '-'));
  const [, day, month, year, time = ''] = stats.mtime.toUTCString().split(' ');
  const when = Math.abs(Date.now() - stats.mtimeMs) < HALF_A_YEAR_MS ? time.slice(0, 5) : ` ${year}`;
  const numbers = [stats.nlink, stats.uid, stats.gid, stats.size].map((n, index) =>
    String(n).padStart(index ? 8 : 4),
  );
  return `${kind}${rights.join('')} ${numbers.join(' ')} ${month} ${day} ${when} `;
}
