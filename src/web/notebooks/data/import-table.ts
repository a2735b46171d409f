import { api } from '../../api/index.ts';
import { selectAllFrom, sendAsking } from '../../queries/index.ts';
import type { Batch, ResourceRef } from '../../shell/index.ts';

/** Puts the file in a notebook as a table, and shows its rows. Files that come together share one, to be joined. */
export async function importTable(file: File, batch: Batch): Promise<ResourceRef | undefined> {
  const { folderId, signal, files, earlier } = batch;
  const notebook = earlier ?? (await api.notebooks.create({ name: nameFor(file, files), folderId }));
  const { id } = notebook;
  let cellId: string | undefined;
  try {
    const table = await sendAsking(file, {}, (settings) =>
      api.tables.upload({ ...settings, name: file.name, parentId: id }, { body: file, signal }),
    );
    if (!table) return undefined;
    cellId = (await api.cells.add({ id, source: selectAllFrom({ name: table.sqlName }) })).id;
  } finally {
    if (!cellId && !earlier) {
      await api.resources.trash({ id });
      await api.resources.purge({ id });
    }
  }
  await api.notebooks.run({ id, cellIds: [cellId], wait: false });
  return notebook;
}

function nameFor(first: File, files: File[]): string {
  const stem = first.name.replace(/(?<=.)\.\w+$/, '');
  const later = files.length - 1 - files.indexOf(first);
  return later > 0 ? `${stem} and ${later} more` : stem;
}
