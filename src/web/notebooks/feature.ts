import { NotebookText } from 'lucide-react';
import { api } from '../api/index.ts';
import type { Feature, ResourceRef } from '../shell/index.ts';
import { toast } from '../ui/index.ts';
import { TABLE_EXTENSIONS } from './file-types.ts';

/** Makes a notebook that holds the file as a table, and shows its rows. */
async function importTable(file: File, folderId: string, signal: AbortSignal): Promise<ResourceRef> {
  const notebook = await api.notebooks.create({ name: file.name.replace(/(?<=.)\.\w+$/, ''), folderId });
  const { id } = notebook;
  try {
    const { sqlName } = await api.tables.upload({ name: file.name, parentId: id }, { body: file, signal });
    await api.cells.add({ id, source: `select *\nfrom ${sqlName}` });
  } catch (error) {
    await api.resources.trash({ id });
    await api.resources.purge({ id });
    throw error;
  }
  await api.notebooks.run({ id, wait: false });
  return notebook;
}

async function importJupyter(file: File, folderId: string, signal: AbortSignal): Promise<ResourceRef> {
  const notebook = await api.notebooks.import({ filename: file.name, folderId }, { body: file, signal });
  for (const note of notebook.notes) toast(note);
  return notebook;
}

export const notebooks: Feature = {
  routes: [{ path: '/notebooks/$id', load: async () => (await import('./notebook-page.tsx')).NotebookPage }],
  creators: [
    {
      label: 'Notebook',
      icon: NotebookText,
      create: (folderId) => api.notebooks.create({ name: 'Untitled notebook', folderId, cells: [{}] }),
    },
  ],
  importers: [
    { label: 'CSV', extensions: TABLE_EXTENSIONS, importFile: importTable },
    { label: 'Jupyter', extensions: ['.ipynb'], importFile: importJupyter },
  ],
};
