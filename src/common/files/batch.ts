// Several files in one upload. Each is a line of JSON, then exactly `size` bytes.
import { BATCH_LIMITS } from './limits.ts';

export interface BatchHeader {
  path: string;
  size: number;
  /** The permission bits that it gets if it is new. */
  mode?: number;
}

export function headerLine({ path, size, mode }: BatchHeader): string {
  return `${JSON.stringify({ path, size, mode })}\n`;
}

/** Divides the files that go into a folder, in order, among as few uploads as the limits allow. */
export function inBatches<File extends BatchHeader>(files: File[], folder: string): File[][] {
  const batches: File[][] = [];
  let room = 0;
  for (const file of files) {
    // A character takes three bytes at most.
    const bytes = file.size + (folder.length + headerLine(file).length) * 3;
    if (bytes > room || batches.at(-1)?.length === BATCH_LIMITS.files) {
      batches.push([]);
      room = BATCH_LIMITS.bytes;
    }
    batches.at(-1)?.push(file);
    room -= bytes;
  }
  return batches;
}
