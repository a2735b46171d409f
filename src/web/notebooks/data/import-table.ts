import { api } from '../../api/index.ts';
import { sendAsking } from '../../queries/index.ts';
import type { ResourceRef } from '../../shell/index.ts';

/** Makes a notebook that holds the file as a table, and shows its rows. */
export async function importTable(file: File, folderId: string, signal: AbortSignal): Promise<ResourceRef> {
  const notebook = await api.notebooks.create({ name: file.name.replace(/(?<=.)\.\w+$/, ''), folderId });
  const { id } = notebook;
  try {
    const { sqlName } = await sendAsking(file, {}, (settings) =>
      api.tables.upload({ ...settings, name: file.name, parentId: id }, { body: file, signal }),
    );
    await api.cells.add({ id, source: `select *\nfrom ${sqlName}` });
  } catch (error) {
    await api.resources.trash({ id });
    await api.resources.purge({ id });
    throw error;
  }
  await api.notebooks.run({ id, wait: false });
  return notebook;
}
