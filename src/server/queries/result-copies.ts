import { constants, copyFile } from 'node:fs/promises';
import { newId } from '../../common/ids.ts';
import { DAY, type Platform, type Tx } from '../platform/index.ts';
import { type ResultRow, rowsKey, withScratch } from './results.ts';

/** The rows are copied as they were read, so the copy cannot read differently. It expires unless it is handed over. */
export async function copyResult(
  platform: Platform,
  original: ResultRow,
  changed: Partial<ResultRow>,
): Promise<string> {
  const id = newId();
  await platform.store.transact((tx) =>
    tx
      .insertInto('results')
      .values({ ...original, ...changed, id, expires_at: platform.now() + DAY })
      .execute(),
  );
  await copyBlob(platform, rowsKey(original.id), rowsKey(id));
  return id;
}

export function copyBlob(platform: Platform, fromKey: string, toKey: string): Promise<void> {
  return withScratch(platform, async (path) => {
    await copyFile(await platform.blobs.localPath(fromKey), path, constants.COPYFILE_FICLONE);
    await platform.blobs.adopt(toKey, path);
  });
}

/** From here on a result is for the viewers of that resource, and lasts as long as it does. */
export async function handOverResult(tx: Tx, id: string, resourceId: string): Promise<void> {
  await tx
    .updateTable('results')
    .set({ audience: 'resource', resource_id: resourceId, readers: null, expires_at: null })
    .where('id', '=', id)
    .execute();
}

/** What a result says of its making, without what concerns only those who may view where it was made. */
export function originForOthers({ origin }: ResultRow): string {
  return JSON.stringify({
    ...JSON.parse(origin),
    connectorId: null,
    identity: null,
    inputs: [],
    log: undefined,
  });
}
