// Work gets new commits on its way through a remote. This is the way back from them.
import type { Selectable } from 'kysely';
import { type Db, type Migration, ownedBy, required, type Tables, type Tx } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    published_commits: {
      workspace_id: string;
      commit_id: string;
      /** A `copy` has its original's files. A `merge` is what the remote made of it and of the base. */
      kind: 'copy' | 'merge';
      original_id: string;
      /** The run or mission. No reference: it may be gone. */
      work_id: string;
    };
  }
}

export type PublishedCommit = Selectable<Tables['published_commits']>;

export const publishedCommitMigration: Migration = {
  name: 'repositories/3-published-commits',
  up: ({ schema }) =>
    schema
      .createTable('published_commits')
      .addColumn('workspace_id', 'text', ownedBy('workspaces.id'))
      .addColumn('commit_id', 'text', required)
      .addColumn('kind', 'text', required)
      .addColumn('original_id', 'text', required)
      .addColumn('work_id', 'text', required)
      .addPrimaryKeyConstraint('published_commits_key', ['workspace_id', 'commit_id'])
      .execute(),
};

export async function recordPublished(tx: Tx, commits: PublishedCommit[]): Promise<void> {
  if (commits.length === 0) return;
  await tx
    .insertInto('published_commits')
    .values(commits)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export function readPublished(
  db: Db,
  workspaceId: string,
  commit: string,
): Promise<PublishedCommit | undefined> {
  return db
    .selectFrom('published_commits')
    .selectAll()
    .where((where) => where.and({ workspace_id: workspaceId, commit_id: commit }))
    .executeTakeFirst();
}
