import { constants, copyFile } from 'node:fs/promises';
import { newId } from '../../common/ids.ts';
import { type Caller, DAY, type Platform, type Tx } from '../platform/index.ts';
import { tablesIn } from './file-tables.ts';
import type { Parts } from './parts.ts';
import { originalKey, rowsKey, withScratch } from './results.ts';

type PlaceTables = (tx: Tx, parentId: string) => Promise<void>;

export async function copyTables(
  { platform, resources }: Parts,
  caller: Caller,
  fromId: string,
): Promise<{ place: PlaceTables; leftOut: number }> {
  const { db } = platform.store;
  const placings: PlaceTables[] = [];
  for (const { id, name, sqlName, parentId: home } of await tablesIn(db, caller, fromId)) {
    if (home !== fromId) {
      placings.push(async (tx, notebook_id) => {
        await tx.insertInto('table_links').values({ notebook_id, table_id: id, sql_name: sqlName }).execute();
      });
      continue;
    }
    const file = await db
      .selectFrom('file_tables')
      .selectAll()
      .where('id', '=', id)
      .executeTakeFirstOrThrow();
    const resultId = await copyResult(platform, caller, file.result_id);
    placings.push(async (tx, parentId) => {
      const copy = await resources.create(tx, caller, { type: 'table', name, parentId });
      await tx
        .updateTable('results')
        .set({ audience: 'resource', resource_id: copy.id, expires_at: null })
        .where('id', '=', resultId)
        .execute();
      await tx
        .insertInto('file_tables')
        .values({ ...file, id: copy.id, result_id: resultId })
        .execute();
    });
  }
  const linked = db.selectFrom('table_links').select('table_id').where('notebook_id', '=', fromId);
  const all = await db
    .selectFrom('resources')
    .select('id')
    .where('type', '=', 'table')
    .where('trashed_at', 'is', null)
    .where((where) => where.or([where('parent_id', '=', fromId), where('id', 'in', linked)]))
    .execute();
  return {
    leftOut: all.length - placings.length,
    async place(tx, parentId) {
      for (const place of placings) await place(tx, parentId);
    },
  };
}

/** The rows are copied as they were read, so the copy cannot read differently. It expires unless it is placed. */
async function copyResult(platform: Platform, caller: Caller, fromId: string): Promise<string> {
  const { store, blobs, now } = platform;
  const id = newId();
  await store.transact(async (tx) => {
    const row = await tx.selectFrom('results').selectAll().where('id', '=', fromId).executeTakeFirstOrThrow();
    const own = { id, created_by: caller.userId, created_at: now(), expires_at: now() + DAY };
    await tx
      .insertInto('results')
      .values({ ...row, ...own, audience: 'creator', resource_id: null })
      .execute();
  });
  for (const keyOf of [rowsKey, originalKey]) {
    await withScratch(platform, async (path) => {
      await copyFile(await blobs.localPath(keyOf(fromId)), path, constants.COPYFILE_FICLONE);
      await blobs.adopt(keyOf(id), path);
    });
  }
  return id;
}
