// Tables made from files. Each is a resource that owns one result, beside which the original file is kept.
import { createReadStream } from 'node:fs';
import type { Selectable, SelectQueryBuilder } from 'kysely';
import { AetherError, notFound } from '../../common/errors.ts';
import { DONE } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import type { Table } from '../../common/operations/tables.ts';
import { publicColumn } from '../../common/results/columns.ts';
import { sqlNameOf } from '../../common/sql/names.ts';
import { BY_NAME, type ResourceRow, resourceOf, selectVisible } from '../access/index.ts';
import {
  type Call,
  type Caller,
  type Db,
  type Handler,
  implement,
  MEMBER,
  may,
  type Need,
  readPage,
  type Tables,
  type Tx,
} from '../platform/index.ts';
import { type Imported, importUpload, type Upload } from './importing.ts';
import type { Parts } from './parts.ts';
import { streamOf } from './result-handlers.ts';
import { columnsOf, originalKey, type ResultRow, releaseResults } from './results.ts';
import { freeName, linkedNames, linkTable, signalLinked, unlinkTable } from './table-links.ts';

const PARENT_TYPES = new Set(['notebook', 'folder']);

type FileFields = Omit<Selectable<Tables['file_tables']>, 'id'>;
type TableRow = ResourceRow & FileFields & Pick<ResultRow, 'columns' | 'row_count'>;
type Acting = Pick<Call, 'caller' | 'signal' | 'transact'>;

function selectTables(
  db: Db,
  caller: Caller,
): SelectQueryBuilder<Tables, 'resources' | 'users' | 'file_tables' | 'results', TableRow> {
  return selectVisible(db, caller)
    .innerJoin('file_tables', 'file_tables.id', 'resources.id')
    .innerJoin('results', 'results.id', 'file_tables.result_id')
    .select(['result_id', 'file_name', 'file_size', 'settings', 'detected', 'notes', 'columns', 'row_count']);
}

function tableOf(row: TableRow): Table {
  return {
    ...resourceOf(row),
    sqlName: sqlNameOf(row.name),
    fileName: row.file_name,
    fileSize: row.file_size,
    resultId: row.result_id,
    columns: columnsOf(row).map(publicColumn),
    rowCount: row.row_count,
    settings: JSON.parse(row.settings),
    detected: JSON.parse(row.detected),
    notes: JSON.parse(row.notes),
  };
}

export async function getTable(db: Db, caller: Caller, id: string): Promise<Table> {
  return tableOf(
    await selectTables(db, caller)
      .where('resources.id', '=', id)
      .executeTakeFirstOrThrow(() => notFound('table')),
  );
}

function selectTablesIn(db: Db, caller: Caller, parentId: string): ReturnType<typeof selectTables> {
  const linked = db.selectFrom('table_links').select('table_id').where('notebook_id', '=', parentId);
  return selectTables(db, caller).where((where) =>
    where.or([where('resources.parent_id', '=', parentId), where('resources.id', 'in', linked)]),
  );
}

/** The tables under the names that they have in the parent. */
async function namedIn(db: Db, parentId: string | undefined, rows: TableRow[]): Promise<Table[]> {
  const isLinked = (row: TableRow): boolean => row.parent_id !== parentId;
  const names = parentId && rows.some(isLinked) ? await linkedNames(db, parentId) : undefined;
  return rows.map(tableOf).map((table) => ({ ...table, sqlName: names?.get(table.id) ?? table.sqlName }));
}

export async function tablesIn(db: Db, caller: Caller, parentId: string): Promise<Table[]> {
  return namedIn(db, parentId, await selectTablesIn(db, caller, parentId).orderBy('resources.id').execute());
}

export async function tablesNamed(db: Db, caller: Caller, sqlNames: Set<string>): Promise<Table[]> {
  const rows = await selectTables(db, caller).orderBy('resources.id').execute();
  return rows.filter(({ name }) => sqlNames.has(sqlNameOf(name))).map(tableOf);
}

export function needToCreateTable(parentId: string | undefined): Need {
  return parentId ? may('edit', 'resource', parentId) : MEMBER;
}

/** Makes an imported result the table's, and gives the table's fields for it. */
async function attach(tx: Tx, id: string, fileName: string, imported: Imported): Promise<FileFields> {
  const { row, fileSize, settings, detected, notes } = imported;
  await tx
    .updateTable('results')
    .set({ audience: 'resource', resource_id: id, expires_at: null })
    .where('id', '=', row.id)
    .execute();
  return {
    result_id: row.id,
    file_name: fileName,
    file_size: fileSize,
    settings: JSON.stringify(settings),
    detected: JSON.stringify(detected),
    notes: JSON.stringify(notes),
  };
}

export async function createTable(
  parts: Parts,
  acting: Acting,
  {
    name,
    parentId = acting.caller.homeFolderId,
    ...upload
  }: Omit<Upload, 'keepsOriginal'> & { name: string; parentId?: string | undefined },
): Promise<Table> {
  const { platform, gate, resources } = parts;
  const { caller } = acting;
  if (!PARENT_TYPES.has((await gate.standing(caller, 'resource', parentId)).type)) {
    throw new AetherError('invalid_input', 'parentId: a table can be put only in a notebook or a folder.');
  }
  const imported = await importUpload(parts, acting, { ...upload, fileName: name, keepsOriginal: true });
  return acting.transact(async (tx) => {
    const free = await freeName(platform, tx, name, parentId);
    const { id } = await resources.create(tx, caller, { type: 'table', name: free, parentId });
    await tx
      .insertInto('file_tables')
      .values({ id, ...(await attach(tx, id, name, imported)) })
      .execute();
    return getTable(tx, caller, id);
  });
}

async function readAnew(
  parts: Parts,
  acting: Acting,
  table: Table,
  upload: Omit<Upload, 'keepsOriginal'>,
): Promise<Table> {
  const { id, resultId, parentId, fileName } = table;
  const imported = await importUpload(parts, acting, { ...upload, fileName, keepsOriginal: true });
  return acting.transact(async (tx) => {
    const { numUpdatedRows } = await tx
      .updateTable('file_tables')
      .set(await attach(tx, id, fileName, imported))
      .where((where) => where.and({ id, result_id: resultId }))
      .executeTakeFirst();
    if (numUpdatedRows === 0n) {
      throw new AetherError('conflict', 'Someone else changed this table meanwhile.', {
        remedy: 'Look at it, then try again.',
      });
    }
    await releaseResults(tx, [resultId], parts.platform.now());
    await parts.resources.touch(tx, id);
    if (parentId) await parts.resources.signal(tx, parentId);
    await signalLinked(parts, tx, [id]);
    return getTable(tx, acting.caller, id);
  });
}

export function tableHandlers(parts: Parts): Handler[] {
  const { store, blobs } = parts.platform;
  const { tables } = operations;
  const mayView = ({ id }: { id: string }): Need => may('view', 'table', id);
  const mayEdit = ({ id }: { id: string }): Need => may('edit', 'table', id);

  return [
    implement(tables.upload, {
      effect: 'write',
      needs: ({ parentId }) => needToCreateTable(parentId),
      run(call) {
        const { name, parentId, ...settings } = call.input;
        return createTable(parts, call, { name, parentId, settings, bytes: call.upload });
      },
    }),

    implement(tables.list, {
      effect: 'read',
      needs: ({ parentId }) => (parentId ? may('view', 'resource', parentId) : MEMBER),
      async run({ input, caller }) {
        const { db } = store;
        const { parentId } = input;
        const page = await readPage(
          parentId ? selectTablesIn(db, caller, parentId) : selectTables(db, caller),
          BY_NAME,
          input,
        );
        return { ...page, items: await namedIn(db, parentId, page.items) };
      },
    }),

    implement(tables.get, {
      effect: 'read',
      needs: mayView,
      run: ({ input, caller }) => getTable(store.db, caller, input.id),
    }),

    implement(tables.replace, {
      effect: 'write',
      needs: mayEdit,
      async run(call) {
        const table = await getTable(store.db, call.caller, call.input.id);
        const { fileName = table.fileName, settings, encoding = settings?.encoding } = call.input;
        return readAnew(
          parts,
          call,
          { ...table, fileName },
          // Any bytes are valid Windows-1252, so a kept encoding would garble a UTF-8 file unnoticed.
          { bytes: call.upload, settings: { ...(settings ?? table.settings), encoding } },
        );
      },
    }),

    implement(tables.configure, {
      effect: 'write',
      needs: mayEdit,
      async run(call) {
        const { id, reset, ...given } = call.input;
        const table = await getTable(store.db, call.caller, id);
        const kept = reset ? {} : table.settings;
        const types = given.types ? { ...kept.types, ...given.types } : kept.types;
        const settings = { ...kept, ...given, types };
        const bytes = createReadStream(await blobs.localPath(originalKey(table.resultId)));
        return readAnew(parts, call, table, { bytes, settings });
      },
    }),

    implement(tables.link, {
      effect: 'write',
      needs: (input) => [mayView(input), may('edit', 'notebook', input.notebookId)],
      run: ({ input: { id, notebookId }, caller, transact }) =>
        transact(async (tx) => linkTable(parts, tx, await getTable(tx, caller, id), notebookId)),
    }),

    implement(tables.unlink, {
      effect: 'write',
      needs: ({ notebookId }) => may('edit', 'notebook', notebookId),
      async run({ input: { id, notebookId }, transact }) {
        await transact((tx) => unlinkTable(parts, tx, id, notebookId));
        return DONE;
      },
    }),

    implement(tables.download, {
      effect: 'read',
      needs: mayView,
      async run({ input, caller, audit }) {
        const { resultId, fileName } = await getTable(store.db, caller, input.id);
        audit({ fileName });
        const stream = await streamOf(await blobs.localPath(originalKey(resultId)));
        return { ...stream, contentType: 'application/octet-stream', filename: fileName };
      },
    }),
  ];
}
