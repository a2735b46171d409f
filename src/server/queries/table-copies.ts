import type { Caller, Platform, Tx } from '../platform/index.ts';
import { tablesIn } from './file-tables.ts';
import type { Parts } from './parts.ts';
import { copyBlob, copyResult, handOverResult } from './result-copies.ts';
import { originalKey } from './results.ts';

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
    const resultId = await copyFileResult(platform, caller, file.result_id);
    placings.push(async (tx, parentId) => {
      const copy = await resources.create(tx, caller, { type: 'table', name, parentId });
      await handOverResult(tx, resultId, copy.id);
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

async function copyFileResult(platform: Platform, caller: Caller, fromId: string): Promise<string> {
  const { store, now } = platform;
  const row = await store.db
    .selectFrom('results')
    .selectAll()
    .where('id', '=', fromId)
    .executeTakeFirstOrThrow();
  const own = {
    created_by: caller.userId,
    created_at: now(),
    audience: 'creator',
    resource_id: null,
  } as const;
  const id = await copyResult(platform, row, own);
  await copyBlob(platform, originalKey(fromId), originalKey(id));
  return id;
}
