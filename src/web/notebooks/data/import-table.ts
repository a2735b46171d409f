import { api } from '../../api/index.ts';
import { sendAsking } from '../../queries/index.ts';
import type { ResourceRef } from '../../shell/index.ts';

/** Makes a notebook that holds the file as a table, and shows its rows. */
export async function importTable(
  file: File,
  folderId: string,
  signal: AbortSignal,
): Promise<ResourceRef | undefined> {
  const notebook = await api.notebooks.create({ name: file.name.replace(/(?<=.)\.\w+$/, ''), folderId });
  const { id } = notebook;
  let isFilled = false;
  try {
    const table = await sendAsking(file, {}, (settings) =>
      api.tables.upload({ ...settings, name: file.name, parentId: id }, { body: file, signal }),
    );
    if (!table) return undefined;
    await api.cells.add({ id, source: `select *\nfrom ${table.sqlName}` });
    isFilled = true;
  } finally {
    if (!isFilled) {
      await api.resources.trash({ id });
      await api.resources.purge({ id });
    }
  }
  await api.notebooks.run({ id, wait: false });
  return notebook;
}
