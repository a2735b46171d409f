// Messages on their way. Each is sent at least once, through crashes, and tried again for a day.
import type { Selectable } from 'kysely';
import { hasCode, messageOf } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { Delivery } from '../../common/operations/delivery.ts';
import { callerFor, originOfOrg } from '../access/index.ts';
import {
  type Caller,
  DAY,
  type Db,
  HOUR,
  iso,
  type Job,
  type Platform,
  spend,
  type Tables,
  type Tx,
} from '../platform/index.ts';
import { type Shortfall, sendMail } from './mail.ts';
import { type Message, Refusal } from './message.ts';
import { findWebhook, type Member, postToWebhook, webhooksOf } from './webhooks.ts';

const SEND = { kind: 'delivery.send' };
const KEPT_MS = 30 * DAY;
const MOST_AN_HOUR = 1000;
const MAX_ERROR_LENGTH = 500;

export type Destination = { emails: string[] } | { webhookId: string };

export interface Parcel {
  to: Destination;
  message: Message;
  /** The kind of a job to queue, with an `Unsent`, if it is given up. */
  ifUnsent?: string | undefined;
}

export interface Unsent {
  about: string | null;
  to: string;
  error: string;
}

type Row = Selectable<Tables['deliveries']>;

/** Sends a message for a member once `tx` has committed. `about` is for finding it again. */
export async function queueDelivery(
  platform: Platform,
  tx: Tx,
  sender: Member,
  { about, ...parcel }: Parcel & { about?: string | null },
): Promise<void> {
  const { to, message } = parcel;
  const id = newId(platform.now());
  const webhook =
    'webhookId' in to && (await webhooksOf(tx, sender)).find((each) => each.id === to.webhookId);
  await tx
    .insertInto('deliveries')
    .values({
      id,
      user_id: sender.userId,
      org_id: sender.orgId,
      about,
      recipient: 'emails' in to ? to.emails.join(', ') : webhook ? webhook.name : 'A deleted webhook',
      subject: storable(message.subject),
      sealed_parcel: platform.secrets.seal(JSON.stringify(parcel), `delivery:${id}`),
      state: 'sending',
      created_at: platform.now(),
    })
    .execute();
  await platform.jobs.enqueue(tx, SEND, id);
}

export async function deliveriesAbout(
  db: Db,
  topics: string[],
): Promise<(Delivery & { about: string | null })[]> {
  if (topics.length === 0) return [];
  const rows = await db
    .selectFrom('deliveries')
    .select([...SHOWN, 'about'])
    .where('about', 'in', topics)
    .orderBy('id')
    .execute();
  return rows.map((row) => ({ ...deliveryOf(row), about: row.about }));
}

export const SHOWN = ['id', 'recipient', 'subject', 'state', 'error', 'created_at'] as const;

export function deliveryOf({
  id,
  recipient,
  subject,
  state,
  error,
  created_at,
}: Pick<Row, (typeof SHOWN)[number]>): Delivery {
  return { id, to: recipient, subject, state, error, createdAt: iso(created_at) };
}

export async function sendNow(
  platform: Platform,
  { id, sender, to, message, signal }: Parcel & { id: string; sender: Caller; signal: AbortSignal },
): Promise<Shortfall> {
  const limit = {
    key: `deliveries:${sender.userId}`,
    most: MOST_AN_HOUR,
    windowMs: HOUR,
    of: 'messages in an hour',
  };
  await spend(platform.counters, limit, 'emails' in to ? to.emails.length : 1);
  const origin = await originOfOrg(platform, platform.store.db, sender.orgId);
  if ('emails' in to) return sendMail({ config: platform.config, url: origin }, id, to.emails, message);
  const webhook = await findWebhook(platform.store.db, sender, to.webhookId);
  await postToWebhook(platform, { id, sender, webhook, message, origin, signal });
  return { refused: [], deferred: [] };
}

async function attempt(platform: Platform, id: string, signal: AbortSignal): Promise<void> {
  const { store, secrets, now } = platform;
  const row = await store.db.selectFrom('deliveries').selectAll().where('id', '=', id).executeTakeFirst();
  if (!row?.sealed_parcel) return;
  const parcel: Parcel = JSON.parse(secrets.open(row.sealed_parcel, `delivery:${id}`));
  const member = { userId: row.user_id, orgId: row.org_id };
  let shortfall: Shortfall;
  try {
    const sender = await callerFor(store.db, member);
    if (!sender) throw new Refusal('Its sender has left the org.');
    shortfall = await sendNow(platform, { ...parcel, id, sender, signal });
  } catch (cause) {
    signal.throwIfAborted();
    const error = storable(messageOf(cause));
    if (
      cause instanceof Refusal ||
      hasCode(cause, 'not_found', 'unavailable') ||
      now() > row.created_at + DAY
    )
      return store.transact((tx) => settle(platform, tx, row, parcel, error));
    await store.transact((tx) => tx.updateTable('deliveries').set({ error }).where('id', '=', id).execute());
    throw cause;
  }
  const { refused, deferred } = shortfall;
  const error = refused.length > 0 ? storable(`The mail server refused ${refused.join(', ')}.`) : null;
  // Those who have it must not get it again, so the rest get a message of their own.
  const recipient = row.recipient
    .split(', ')
    .filter((address) => !deferred.includes(address))
    .join(', ');
  await store.transact(async (tx) => {
    await settle(platform, tx, { ...row, recipient }, parcel, error);
    if (deferred.length > 0)
      await queueDelivery(platform, tx, member, { ...parcel, to: { emails: deferred }, about: row.about });
  });
}

/** Records it as sent or, with an error, as given up. */
async function settle(
  { jobs }: Platform,
  tx: Tx,
  { id, about, recipient }: Row,
  { ifUnsent }: Parcel,
  error: string | null,
): Promise<void> {
  await tx
    .updateTable('deliveries')
    .set({ recipient, error, state: error === null ? 'sent' : 'failed', sealed_parcel: null })
    .where('id', '=', id)
    .execute();
  if (error !== null && ifUnsent)
    await jobs.enqueue<Unsent>(tx, { kind: ifUnsent }, { about, to: recipient, error });
}

function storable(text: string): string {
  return text.slice(0, MAX_ERROR_LENGTH).replace(/\p{Cc}+/gu, ' ');
}

export function outboxJobs(platform: Platform): Job[] {
  const { store, now } = platform;
  const send: Job<string> = {
    ...SEND,
    waitsOutside: true,
    run: (id, signal) => attempt(platform, id, signal),
  };
  const forget: Job = {
    kind: 'delivery.forget-old',
    everyMs: DAY,
    run: () =>
      store.transact(async (tx) => {
        await tx
          .deleteFrom('deliveries')
          .where('created_at', '<', now() - KEPT_MS)
          .execute();
      }),
  };
  return [send, forget];
}
