// The file that is shown, as the server has it.
import { type QueryKey, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { hasCode } from '../../common/errors.ts';
import { decodeText } from '../../common/files/text.ts';
import type { FileDetails, FilePlace } from '../../common/operations/files.ts';
import { api, keyOf, queryClient } from '../api/index.ts';
import type { Version } from './drafts.ts';
import { type Place, pollingOf } from './place.ts';

/** Each look at a file's revision reads all of it, so a larger one is looked at only when the page comes back. */
const MAX_POLLED_BYTES = 1024 ** 2;

/** An SVG file is text, and can hold scripts: it is never given an address of this origin. */
const IMAGE_TYPES = new Map(
  Object.entries({
    png: 'image/png',
    jpg: 'image/jpeg',
    jpeg: 'image/jpeg',
    gif: 'image/gif',
    webp: 'image/webp',
    avif: 'image/avif',
    bmp: 'image/bmp',
    ico: 'image/x-icon',
  }),
);

export interface OpenFile {
  /** Null if nothing is there. */
  entry: FileDetails | null;
  version?: Version;
  image?: Blob;
}

function queryKeyOf(where: FilePlace, path: string): QueryKey {
  return keyOf(api.files.get, { ...where, path });
}

export function useOpenFile(place: Place, path: string): UseQueryResult<OpenFile> {
  const { where } = place;
  return useQuery({
    queryKey: queryKeyOf(where, path),
    queryFn: ({ signal }) => readFile(where, path, signal),
    refetchInterval: ({ state }) => (state.data?.entry?.size ?? 0) <= MAX_POLLED_BYTES && pollingOf(place),
    gcTime: 30_000,
  });
}

async function readFile(where: FilePlace, path: string, signal: AbortSignal): Promise<OpenFile> {
  const entry = await api.files.get({ ...where, path }, { signal }).catch((error: unknown) => {
    if (hasCode(error, 'not_found')) return null;
    throw error;
  });
  if (!entry?.revision) return { entry };
  const known = queryClient.getQueryData<OpenFile>(queryKeyOf(where, path));
  if (known?.entry?.revision === entry.revision) return { ...known, entry };

  const response = await api.files.download({ ...where, path }, { signal });
  // It may have changed between the two answers. A proxy that compresses marks the ETag as weak.
  const revision = response.headers.get('etag')?.match(/[0-9a-f]{40,}/)?.[0] ?? entry.revision;
  const bytes = new Uint8Array(await response.arrayBuffer());
  const read = { ...entry, revision, size: bytes.length };
  const text = decodeText(bytes);
  if (text !== null) return { entry: read, version: { revision, text } };
  const type = IMAGE_TYPES.get(path.split('.').at(-1)?.toLowerCase() ?? '');
  return { entry: read, image: type ? new Blob([bytes], { type }) : undefined };
}

/** Takes note of a save, so that no answer from before it can bring the old text back. */
export async function noteSaved(where: FilePlace, path: string, version: Version): Promise<void> {
  const queryKey = queryKeyOf(where, path);
  await queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData<OpenFile>(queryKey, (known) => ({
    entry: known?.entry ? { ...known.entry, revision: version.revision } : null,
    version,
  }));
}
