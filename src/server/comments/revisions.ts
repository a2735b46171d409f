// Threads and messages are stamped with their resource's version. Raising it locks the resource's row, so stamps
// rise in the order of commits, and whoever asks for what came after one misses nothing.
import { notFound } from '../../common/errors.ts';
import type { Resources } from '../access/index.ts';
import type { Db, Tx } from '../platform/index.ts';

/** Read it before the rows that it is to vouch for. */
export async function revisionOf(db: Db, resourceId: string): Promise<number> {
  const { version } = await db
    .selectFrom('resources')
    .select('version')
    .where('id', '=', resourceId)
    .executeTakeFirstOrThrow(() => notFound('resource'));
  return version;
}

/** Waits for other changes to the resource's threads and chat, and has its watchers fetch what is new. */
export async function nextRevision(resources: Resources, tx: Tx, resourceId: string): Promise<number> {
  await resources.signal(tx, resourceId);
  return revisionOf(tx, resourceId);
}
