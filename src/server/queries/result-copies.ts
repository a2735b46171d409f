import { constants, copyFile } from 'node:fs/promises';
import { newId } from '../../common/ids.ts';
import { type Caller, DAY, type Platform, type Tx } from '../platform/index.ts';
import { columnsOf, findResult, type ResultRow, resultOf, rowsKey, withScratch } from './results.ts';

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
  if (columnsOf(original).length > 0) await copyBlob(platform, rowsKey(original.id), rowsKey(id));
  return id;
}

export async function copyTogether(platform: Platform, caller: Caller, ids: string[]): Promise<string[]> {
  const copies = new Map<string, string>();
  for (const id of ids) {
    const row = await findResult(platform, caller, id);
    const inputs = resultOf(row).inputs.map(({ name, resultId }) => ({
      name,
      resultId: copies.get(resultId) ?? resultId,
    }));
    copies.set(
      id,
      await copyResult(platform, row, { origin: JSON.stringify({ ...JSON.parse(row.origin), inputs }) }),
    );
  }
  return [...copies.values()];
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
