import { newId } from '../../common/ids.ts';
import type { InboxItem } from '../../common/operations/inbox.ts';
import type { Tx } from '../platform/index.ts';
import { queueForwarding } from './forwarding.ts';
import { queuePushes } from './push/delivery.ts';
import { isPushed } from './push/messages.ts';

export interface Notice {
  userId: string;
  kind: InboxItem['kind'];
  resourceId: string;
  actorId?: string | undefined;
  note?: string | undefined;
  /** Where in the resource, as the query string of its page's address. */
  place?: string | undefined;
}

/**
 * Puts an item in a member's Inbox, and if its kind is a pushed one, on their devices. It replaces an earlier
 * one that says the same, so repeats do not pile up.
 */
export async function notify(tx: Tx, notice: Notice, now: number): Promise<void> {
  const item = {
    user_id: notice.userId,
    kind: notice.kind,
    resource_id: notice.resourceId,
    actor_id: notice.actorId ?? null,
    place: notice.place ?? null,
  };
  await tx
    .deleteFrom('inbox_items')
    .where((where) => where.and(item))
    .execute();
  const id = newId(now);
  await tx
    .insertInto('inbox_items')
    .values({ ...item, id, note: notice.note || null, created_at: now })
    .execute();
  if (isPushed(notice.kind)) await queuePushes(tx, id, notice.userId, now);
  await queueForwarding(tx, id, notice.userId, now);
}

/** Has the items about one place quote it as it now reads, or with null takes them back. */
export async function renote(tx: Tx, resourceId: string, place: string, note: string | null): Promise<void> {
  const about = { resource_id: resourceId, place };
  if (note === null)
    await tx
      .deleteFrom('inbox_items')
      .where((where) => where.and(about))
      .execute();
  else
    await tx
      .updateTable('inbox_items')
      .set({ note })
      .where((where) => where.and(about))
      .execute();
}

/** Takes back the items of these kinds about a resource, which no longer need anyone. */
export async function withdraw(tx: Tx, resourceId: string, kinds: InboxItem['kind'][]): Promise<void> {
  await tx
    .deleteFrom('inbox_items')
    .where('resource_id', '=', resourceId)
    .where('kind', 'in', kinds)
    .execute();
}
