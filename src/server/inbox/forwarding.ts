// Sends Inbox items on, by email or webhook, for members who have asked for that.
import { wordsOfItem } from '../../common/inbox/sentences.ts';
import type { InboxItem } from '../../common/operations/inbox.ts';
import { callerFor } from '../access/index.ts';
import {
  deliveriesAbout,
  forwardsAnywhere,
  inboxDestinationsOf,
  type Message,
  queueDelivery,
} from '../delivery/index.ts';
import { type Job, type Platform, queueJob, type Tx } from '../platform/index.ts';
import { itemOf, selectItems } from './items.ts';

const KIND = 'inbox.forward';

export async function queueForwarding(tx: Tx, itemId: string, userId: string, now: number): Promise<void> {
  if (await forwardsAnywhere(tx, userId)) await queueJob(tx, KIND, itemId, now);
}

export function forwardingJob(platform: Platform): Job<string> {
  return { kind: KIND, run: (itemId) => platform.store.transact((tx) => forward(platform, tx, itemId)) };
}

async function forward(platform: Platform, tx: Tx, itemId: string): Promise<void> {
  const member = await tx
    .selectFrom('inbox_items')
    .innerJoin('resources', 'resources.id', 'resource_id')
    .select(['user_id as userId', 'org_id as orgId'])
    .where('inbox_items.id', '=', itemId)
    .executeTakeFirst();
  const reader = member && (await callerFor(tx, member));
  const row =
    reader && (await selectItems(tx, reader).where('inbox_items.id', '=', itemId).executeTakeFirst());
  if (!reader || !row || (await deliveriesAbout(tx, [itemId])).length > 0) return;
  const message = messageOf(itemOf(row));
  for (const to of await inboxDestinationsOf(tx, reader))
    await queueDelivery(platform, tx, reader, { to, message, about: itemId });
}

function messageOf(item: InboxItem): Message {
  const { kind, resource, note, place } = item;
  const subject = wordsOfItem(item)
    .map(({ text }) => text)
    .join('');
  const hasPage = kind !== 'access_requested' && resource.type !== 'agent';
  return {
    subject,
    paragraphs: note ? [note] : [],
    path: hasPage ? `/${resource.type}s/${resource.id}${place ? `?${place}` : ''}` : '/inbox',
    data: { item },
  };
}
