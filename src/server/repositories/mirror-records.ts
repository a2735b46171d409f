// Mirrors in the store.
import type { SelectQueryBuilder } from 'kysely';
import type { Caller, Db, Platform, Tables, Tx } from '../platform/index.ts';
import type { Remote } from './remote-address.ts';
import type { MirrorRow, WorkspaceRow } from './tables.ts';

const DEFAULT_INTERVAL_MINUTES = 5;

export type MirrorRecord = MirrorRow &
  Pick<WorkspaceRow, 'state' | 'base_branch' | 'is_empty'> & { owner_id: string; trashed_at: number | null };

/** A workspace that has been pushed to meanwhile has a base of its own, and is a mirror like any other. */
export function isUnreviewed({ is_unreviewed, is_empty }: MirrorRecord): boolean {
  return is_unreviewed === 1 && is_empty === 1;
}

export function leaseNameOf(id: string): string {
  return `mirror:${id}`;
}

export function selectMirrors(
  db: Db,
): SelectQueryBuilder<Tables, 'workspace_mirrors' | 'workspaces' | 'resources', MirrorRecord> {
  return db
    .selectFrom('workspace_mirrors')
    .innerJoin('workspaces', 'workspaces.id', 'workspace_mirrors.id')
    .innerJoin('resources', 'resources.id', 'workspaces.id')
    .selectAll('workspace_mirrors')
    .select(['state', 'base_branch', 'is_empty', 'owner_id', 'trashed_at']);
}

export function readMirror(db: Db, id: string): Promise<MirrorRecord | undefined> {
  return selectMirrors(db).where('workspaces.id', '=', id).executeTakeFirst();
}

/** Has a workspace follow a remote, in place of any that it followed. */
export async function saveMirror(
  { secrets, now }: Platform,
  tx: Tx,
  { id, remote, author }: { id: string; remote: Remote; author: Pick<Caller, 'platformAdmin'> },
): Promise<void> {
  const fields = {
    location: remote.location,
    sealed_remote: secrets.seal(JSON.stringify(remote), id),
    set_by_platform_admin: Number(author.platformAdmin),
    tried_at: now(),
    fetched_at: null,
    failure_message: null,
    failure_remedy: null,
    rewrite_commit: null,
  };
  await tx
    .insertInto('workspace_mirrors')
    .values({ id, interval_minutes: DEFAULT_INTERVAL_MINUTES, ...fields })
    .onConflict((conflict) => conflict.column('id').doUpdateSet(fields))
    .execute();
}
