import type { Selectable } from 'kysely';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { type Migration, ownedBy, required, type Tables } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    workspaces: {
      id: string;
      state: Workspace['state'];
      /** Never holds credentials. */
      remote_url: string | null;
      failure_message: string | null;
      failure_remedy: string | null;
      /** This decides; the repository's HEAD follows it. */
      base_branch: string;
      /** Whether the base branch has no commit, kept here so that a list runs no git. */
      is_empty: number;
    };
  }
}

export type WorkspaceRow = Selectable<Tables['workspaces']>;

export const repositoryMigrations: Migration[] = [
  {
    name: 'repositories/1-workspaces',
    async up(tx): Promise<void> {
      await tx.schema
        .createTable('workspaces')
        .addColumn('id', 'text', (column) => ownedBy('resources.id')(column).primaryKey())
        .addColumn('state', 'text', required)
        .addColumn('remote_url', 'text')
        .addColumn('failure_message', 'text')
        .addColumn('failure_remedy', 'text')
        .addColumn('base_branch', 'text', required)
        .addColumn('is_empty', 'integer', required)
        .execute();
    },
  },
];
