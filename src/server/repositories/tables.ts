import type { Generated, Selectable } from 'kysely';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { type Migration, ownedBy, required, type Tables } from '../platform/index.ts';
import { publishedCommitMigration } from './published-commits.ts';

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
    /** A workspace that has a row here follows a remote. */
    workspace_mirrors: {
      id: string;
      /** Never holds credentials. */
      location: string;
      /** The `Remote`, with its credentials. */
      sealed_remote: string;
      /** The outbound guard goes by the rights of whoever gave the address. */
      set_by_platform_admin: number;
      interval_minutes: number;
      /** When the last fetch began, and when the last one that succeeded did. */
      tried_at: number | null;
      fetched_at: number | null;
      failure_message: string | null;
      failure_remedy: string | null;
      /** The remote's base, while it lacks commits of ours and waits for an admin. */
      rewrite_commit: string | null;
      /** While set, nothing that is fetched is applied, and `rewrite_commit` is the base that waits for review. */
      is_unreviewed: Generated<number>;
    };
  }
}

export type WorkspaceRow = Selectable<Tables['workspaces']>;
export type MirrorRow = Selectable<Tables['workspace_mirrors']>;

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
  {
    name: 'repositories/2-mirrors',
    async up(tx): Promise<void> {
      await tx.schema
        .createTable('workspace_mirrors')
        .addColumn('id', 'text', (column) => ownedBy('workspaces.id')(column).primaryKey())
        .addColumn('location', 'text', required)
        .addColumn('sealed_remote', 'text', required)
        .addColumn('set_by_platform_admin', 'integer', required)
        .addColumn('interval_minutes', 'integer', required)
        .addColumn('tried_at', 'bigint')
        .addColumn('fetched_at', 'bigint')
        .addColumn('failure_message', 'text')
        .addColumn('failure_remedy', 'text')
        .addColumn('rewrite_commit', 'text')
        .execute();
    },
  },
  publishedCommitMigration,
  {
    name: 'repositories/4-reviewed-imports',
    up: ({ schema }) =>
      schema
        .alterTable('workspace_mirrors')
        .addColumn('is_unreviewed', 'integer', (column) => required(column).defaultTo(0))
        .execute(),
  },
];
