import { FileText, FolderGit2 } from 'lucide-react';
import { api, prefetchApi } from '../api/index.ts';
import type { Feature } from '../shell/index.ts';

export const documents: Feature = {
  routes: [
    {
      path: '/documents/$id',
      load: async () => (await import('./document-page.tsx')).DocumentPage,
      prefetch: (id) => prefetchApi(api.resources.get, { id }),
    },
  ],
  creators: [
    { label: 'Document', icon: FileText, create: (folderId) => api.documents.create({ folderId }) },
    {
      label: 'File from a workspace',
      secondary: true,
      icon: FolderGit2,
      create: async (folderId) => (await import('./workspace/open-dialog.tsx')).openFromWorkspace(folderId),
    },
  ],
  importers: [
    {
      label: 'Markdown',
      extensions: ['.md', '.markdown'],
      importFile: (file, { folderId, signal }) =>
        api.documents.import({ filename: file.name, folderId }, { body: file, signal }),
    },
  ],
};
