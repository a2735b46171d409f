// One job for each item and device. All is checked when the job runs, which can be hours after it was queued.
import { hasCode } from '../../../common/errors.ts';
import type { PushMessage } from '../../../common/operations/push.ts';
import { callerFor, permits } from '../../access/index.ts';
import { type Caller, DAY, type Job, type Platform, queueJob, type Tx } from '../../platform/index.ts';
import { readVapidKeys } from './keys.ts';
import { pushMessageOf } from './messages.ts';
import { postToPushService } from './service.ts';

interface Delivery {
  itemId: string;
  credentialId: string;
}

const KIND = 'inbox.push';
/** How long the news is worth having, here and while the push service waits for the device. */
const FRESH_MS = DAY;
const GONE = [404, 410];

export async function queuePushes(tx: Tx, itemId: string, userId: string, now: number): Promise<void> {
  const devices = await tx
    .selectFrom('push_subscriptions')
    .innerJoin('credentials', 'credentials.id', 'credential_id')
    .select('credential_id as credentialId')
    .where('user_id', '=', userId)
    .execute();
  for (const { credentialId } of devices) await queueJob(tx, KIND, { itemId, credentialId }, now);
}

export function pushJob(platform: Platform): Job<Delivery> {
  return { kind: KIND, waitsOutside: true, run: (delivery, signal) => deliver(platform, delivery, signal) };
}

async function deliver(
  platform: Platform,
  { itemId, credentialId }: Delivery,
  signal: AbortSignal,
): Promise<void> {
  const { store, secrets, guard, log, now } = platform;
  const device = await store.db
    .selectFrom('push_subscriptions')
    .innerJoin('credentials', 'credentials.id', 'credential_id')
    .select(['target', 'sender', 'user_id as userId', 'org_id as orgId'])
    .where('credential_id', '=', credentialId)
    .where((where) => where.or([where('expires_at', 'is', null), where('expires_at', '>', now())]))
    .executeTakeFirst();
  const reader = device && (await callerFor(store.db, device));
  const message = reader && (await readMessage(platform, itemId, reader));
  if (!device || !reader || !message) return;

  const push = {
    target: JSON.parse(secrets.open(device.target, credentialId)),
    message,
    vapid: { ...(await readVapidKeys(platform)), subject: device.sender },
    lifeSeconds: FRESH_MS / 1000,
  };
  let status: number;
  try {
    status = await postToPushService(push, (host) => guard.checkHost(host, reader), signal);
  } catch (err) {
    if (hasCode(err, 'address_refused')) return log.warn({ err }, 'a notification was not sent');
    throw err;
  }
  if (status === 429 || status >= 500) throw new Error(`The push service answered with status ${status}.`);
  if (GONE.includes(status)) {
    // The device may have subscribed anew meanwhile.
    await store.db
      .deleteFrom('push_subscriptions')
      .where((where) => where.and({ credential_id: credentialId, target: device.target }))
      .execute();
  } else if (status >= 300) {
    log.warn({ status }, 'a push service refused a notification');
  }
}

/** Nothing, once the item has been read or replaced, is stale, or is about what its reader may not view. */
async function readMessage(
  { store, now }: Platform,
  itemId: string,
  reader: Caller,
): Promise<PushMessage | undefined> {
  const item = await store.db
    .selectFrom('inbox_items')
    .innerJoin('resources', 'resources.id', 'resource_id')
    .select(['kind', 'resource_id', 'resources.name', 'note'])
    .where('inbox_items.id', '=', itemId)
    .where('inbox_items.created_at', '>', now() - FRESH_MS)
    .where('read_at', 'is', null)
    .where('resources.trashed_at', 'is', null)
    .where(permits(reader, 'view'))
    .executeTakeFirst();
  return item && pushMessageOf(item);
}
