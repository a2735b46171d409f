// The supervisor's requests on files. Paths have been checked by the server.
import * as z from 'zod';
import { BATCH_LIMITS, MAX_FILE_BYTES, MAX_LISTED } from '../files/limits.ts';
import { fileDetails, fileEntry } from '../operations/files.ts';
import { refusal } from './refusal.ts';

export interface FileTarget {
  root: 'home' | 'checkout';
  path: string;
}

/** `forViewer` keeps back what git ignores, and any file that holds a secret. */
export interface FileRequests {
  listFiles: FileTarget & { skip: number; limit: number; forViewer: boolean };
  statFile: FileTarget & { withRevision: boolean; forViewer: boolean };
  /** Streams an `openedFile` as JSON in one frame, and then the bytes. */
  readFile: FileTarget & { forViewer: boolean };
  /** Is followed by each file, as a `FileWrite` and its byte frames, and then by the JSON `null`. */
  writeFiles: Pick<FileTarget, 'root'>;
  createFolder: FileTarget;
  moveFile: FileTarget & { to: string; overwrite: boolean };
  removeFile: FileTarget & { recursive: boolean };
}

export interface FileWrite {
  path: string;
  /** What may be replaced: nothing, any file, or only a file that has this revision. */
  replaces: 'nothing' | 'anything' | { revision: string };
  /** The permission bits of a new file. One that is replaced keeps its own. */
  mode: number;
}

const revision = fileDetails.shape.revision.unwrap();

export const openedFile = z.object({ size: z.int().min(0).max(MAX_FILE_BYTES), revision });

const writeResult = z.union([
  z.object({ outcome: z.enum(['created', 'replaced', 'unchanged', 'kept']), revision }),
  z.object({ outcome: z.literal('refused'), error: refusal.extend({ message: z.string().max(6000) }) }),
]);
export type WriteResult = z.infer<typeof writeResult>;

export const fileAnswers = {
  listFiles: z.object({ entries: z.array(fileEntry).max(MAX_LISTED), more: z.boolean() }),
  statFile: fileDetails,
  readFile: z.null(),
  writeFiles: z.array(writeResult).max(BATCH_LIMITS.files),
  createFolder: z.null(),
  moveFile: z.null(),
  removeFile: z.null(),
};
