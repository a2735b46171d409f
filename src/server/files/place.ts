import type { Readable } from 'node:stream';
import type { Changed, FileDetails, FileEntry } from '../../common/operations/files.ts';
import type { FileWrite, WriteResult } from '../../common/supervisor/files.ts';

export interface IncomingFile extends Omit<FileWrite, 'mode'> {
  mode?: number | undefined;
  /** Must be read to its end before the next file is asked for. */
  bytes: AsyncIterable<Buffer>;
}

export interface OutgoingFile {
  size: number;
  revision: string;
  body: Readable;
}

export interface Written extends Changed {
  /** In the order of the files. */
  results: (WriteResult & { path: string })[];
}

/** A home, a branch or a run's checkout, opened for one call by someone who has the right to it. */
export interface Place {
  list(
    path: string,
    range: { skip: number; limit: number },
  ): Promise<{ entries: FileEntry[]; more: boolean }>;
  stat(path: string): Promise<FileDetails>;
  read(path: string): Promise<OutgoingFile>;
  /** A file that is refused does not stop the others. */
  write(files: AsyncIterable<IncomingFile> | IncomingFile[]): Promise<Written>;
  createFolder(path: string): Promise<Changed>;
  move(path: string, to: string, overwrite: boolean): Promise<Changed>;
  remove(path: string, recursive: boolean): Promise<Changed>;
}
