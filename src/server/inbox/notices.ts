import { newId } from '../../common/ids.ts';
import type { InboxItem } from '../../common/operations/inbox.ts';
import type { Tx } from '../platform/index.ts';

export interface Notice {
  userId: string;
  kind: InboxItem['kind'];
  resourceId: string;
  actorId?: string | undefined;
  note?: string | undefined;
}

/** Puts an item in a member's Inbox. It replaces an earlier one that says the same, so repeats do not pile up. */
export async function notify(tx: Tx, notice: Notice, now: number): Promise<void> {
  const item = {
    user_id: notice.userId,
    kind: notice.kind,
    resource_id: notice.resourceId,
    actor_id: notice.actorId ?? null,
  };
  await tx
    .deleteFrom('inbox_items')
    .where((where) => where.and(item))
    .execute();
  await tx
    .insertInto('inbox_items')
    .values({ ...item, id: newId(now), note: notice.note || null, created_at: now })
    .execute();
}
