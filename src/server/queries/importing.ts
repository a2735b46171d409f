import { createWriteStream } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { AetherError } from '../../common/errors.ts';
import type { DetectedSettings, FileNote, FileSettings } from '../../common/results/file-settings.ts';
import { fileTypeByName, isSqlFile } from '../../common/results/file-types.ts';
import type { Caller } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import { type ResultRow, recordResult, withScratch } from './results.ts';

/** For reading or writing a whole file. */
export const FILE_TIMEOUT_SECONDS = 1800;

export interface Upload {
  bytes: AsyncIterable<Uint8Array>;
  settings: FileSettings;
  fileName?: string;
  keepsOriginal: boolean;
}

export interface Imported {
  row: ResultRow;
  fileSize: number;
  settings: FileSettings;
  detected: DetectedSettings;
  notes: FileNote[];
}

/** Reads a file into a result that is the caller's own. */
export async function importUpload(
  { platform, pool }: Parts,
  { caller, signal }: { caller: Caller; signal: AbortSignal },
  { bytes, settings, fileName = '', keepsOriginal }: Upload,
): Promise<Imported> {
  if (isSqlFile(fileName) && !settings.fileType) {
    throw new AetherError('unreadable_file', 'The file holds SQL, not rows.', {
      remedy: 'To make a notebook of it, drop it on the Library, or use `aether notebooks import`.',
    });
  }
  return withScratch(platform, (path) =>
    withScratch(platform, async (toPath) => {
      // Opened first, so that a failed upload cannot create the file after it has been removed.
      await pipeline(bytes, createWriteStream('', { fd: await open(path, 'wx') }), { signal });
      const fileSize = (await stat(path)).size;
      const startedAt = performance.now();
      const options = { signal, timeoutSeconds: FILE_TIMEOUT_SECONDS };
      const { stored, detected, notes } = await pool.run(
        caller,
        'import',
        { path, settings: { ...settings, fileType: settings.fileType ?? fileTypeByName(fileName) }, toPath },
        options,
      );
      const durationMs = Math.round(performance.now() - startedAt);
      const row = await recordResult(platform, platform.store, caller, {
        stored,
        origin: {
          sql: '',
          params: {},
          connectorId: null,
          identity: null,
          inputs: [],
          command: null,
          durationMs,
        },
        rowsPath: toPath,
        originalPath: keepsOriginal ? path : undefined,
      });
      return { row, fileSize, settings, detected, notes };
    }),
  );
}
