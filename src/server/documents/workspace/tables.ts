import { type Migration, ownedBy, required } from '../../platform/index.ts';

declare module '../../platform/index.ts' {
  interface Tables {
    /** A document's workspace and, if `path` and `branch` are set, its file there. */
    document_ties: {
      document_id: string;
      workspace_id: string;
      path: string | null;
      branch: string | null;
      /** The file as the document last had it; null and empty if it had none. A forced push cannot take `base` away. */
      blob: string | null;
      base: string;
      /** The last commit's, if it could only be proposed. */
      proposal_branch: string | null;
      proposal_blob: string | null;
    };
  }
}

export const tieMigrations: Migration[] = [
  {
    name: 'document-ties/1-ties',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('document_ties')
        .addColumn('document_id', 'text', (column) => ownedBy('documents.id')(column).primaryKey())
        .addColumn('workspace_id', 'text', ownedBy('workspaces.id'))
        .addColumn('path', 'text')
        .addColumn('branch', 'text')
        .addColumn('blob', 'text')
        .addColumn('base', 'text', required)
        .addColumn('proposal_branch', 'text')
        .addColumn('proposal_blob', 'text')
        .execute();
      await schema
        .createIndex('document_ties_by_workspace')
        .on('document_ties')
        .column('workspace_id')
        .execute();
    },
  },
];
