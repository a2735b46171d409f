import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from '../../src/worker/duckdb/database.ts';
import { importFile } from '../../src/worker/files/import.ts';
import { scratchDir } from '../support/processes.ts';

const directory = scratchDir('files');
let files = 0;

let database = await Database.open({});
const scratchPath = () => join(directory, String(files++));
const context = { scratchPath, signal: new AbortController().signal, sendPage() {} };

/** Imports a file with this content, as a worker does. */
export async function read(content, settings = {}) {
  const path = scratchPath();
  writeFileSync(path, content);
  const { stored, notes, detected } = await importFile(
    { path, settings, toPath: scratchPath() },
    { ...context, database },
  ).catch(async (error) => {
    database = await database.recovered();
    throw error;
  });
  return {
    names: stored.columns.map((column) => column.name),
    kinds: stored.columns.map((column) => column.kind),
    rows: stored.rows,
    rowCount: stored.rowCount,
    notes: notes.map((note) => note.message).join('\n'),
    detected,
  };
}

export async function parquetOf(select) {
  const path = scratchPath();
  await database.run(`COPY (${select}) TO '${path}' (FORMAT parquet)`);
  return readFileSync(path);
}
