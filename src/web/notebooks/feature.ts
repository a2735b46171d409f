import { LayoutTemplate, NotebookText } from 'lucide-react';
import { TABLE_EXTENSIONS } from '../../common/results/file-types.ts';
import { api } from '../api/index.ts';
import type { Batch, Feature, ResourceRef } from '../shell/index.ts';
import { toast } from '../ui/index.ts';

async function importNotebook(file: File, { folderId, signal }: Batch): Promise<ResourceRef> {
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
    {
      label: 'From template',
      icon: LayoutTemplate,
      create: async (folderId) => (await import('./template-dialog.tsx')).createFromTemplate(folderId),
    },
  ],
  importers: [
    {
      label: 'Data',
      extensions: TABLE_EXTENSIONS,
      importFile: async (...given) => (await import('./data/import-table.ts')).importTable(...given),
    },
    { label: 'Notebook', extensions: ['.ipynb', '.sql'], importFile: importNotebook },
  ],
};
