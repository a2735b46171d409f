// Where a member's Inbox also goes.
import type { Caller, Db } from '../platform/index.ts';
import type { Destination } from './outbox.ts';
import type { Member } from './webhooks.ts';

export interface Forwarding {
  email: boolean;
  webhook: string | null;
}

export async function forwardingOf(db: Db, { userId, orgId }: Member): Promise<Forwarding> {
  const row = await db
    .selectFrom('inbox_forwarding')
    .selectAll()
    .where((where) => where.and({ user_id: userId, org_id: orgId }))
    .executeTakeFirst();
  return { email: row?.by_email === 1, webhook: row?.webhook_id ?? null };
}

export async function forwardsAnywhere(db: Db, userId: string): Promise<boolean> {
  const rows = await db.selectFrom('inbox_forwarding').selectAll().where('user_id', '=', userId).execute();
  return rows.some((row) => row.by_email === 1 || row.webhook_id !== null);
}

export async function inboxDestinationsOf(db: Db, reader: Caller): Promise<Destination[]> {
  const { email, webhook } = await forwardingOf(db, reader);
  return [...(email ? [{ emails: [reader.email] }] : []), ...(webhook ? [{ webhookId: webhook }] : [])];
}
