// A member's webhooks, and posting to one.
import { createHmac } from 'node:crypto';
import type { Selectable } from 'kysely';
import { AetherError, hasCode } from '../../common/errors.ts';
import { type Caller, type Db, guardedFetch, type Platform, type Tables } from '../platform/index.ts';
import { linkOf, type Message, Refusal, textOf } from './message.ts';

const PATIENCE_MS = 15_000;
/** Slack cuts a message at 40,000 characters, and escaping lengthens it. */
const MAX_TEXT_LENGTH = 7000;
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

export type WebhookRow = Selectable<Tables['webhooks']>;
export type Member = Pick<Caller, 'userId' | 'orgId'>;

export function webhooksOf(db: Db, { userId, orgId }: Member): Promise<WebhookRow[]> {
  return db
    .selectFrom('webhooks')
    .selectAll()
    .where((where) => where.and({ user_id: userId, org_id: orgId }))
    .orderBy('name')
    .execute();
}

export async function findWebhook(db: Db, member: Member, nameOrId: string): Promise<WebhookRow> {
  const all = await webhooksOf(db, member);
  const found = all.find(({ id }) => id === nameOrId) ?? all.find(({ name }) => name === nameOrId);
  if (found) return found;
  throw new AetherError('not_found', 'You have no such webhook.', {
    remedy: 'It may have been deleted. Add one in Settings, or with `aether webhooks create`.',
  });
}

export function sealTarget(
  { secrets }: Platform,
  id: string,
  target: { url: string; secret: string },
): string {
  return secrets.seal(JSON.stringify(target), `webhook:${id}`);
}

function bodyOf(message: Message, origin: string): string {
  const whole = [message.subject, ...textOf(message)].join('\n\n');
  const shown = whole.length > MAX_TEXT_LENGTH ? `${whole.slice(0, MAX_TEXT_LENGTH).toWellFormed()}…` : whole;
  const link = linkOf(message, origin);
  const text = [shown, link].filter(Boolean).join('\n\n');
  return JSON.stringify({
    text: text.replace(/[&<>]/g, (mark) => ESCAPES[mark] ?? mark),
    mrkdwn: false,
    aether: { subject: message.subject, link, ...message.data },
  });
}

export async function postToWebhook(
  platform: Platform,
  post: {
    id: string;
    sender: Caller;
    webhook: WebhookRow;
    message: Message;
    origin: string;
    signal: AbortSignal;
  },
): Promise<void> {
  const { webhook, signal } = post;
  const { url, secret } = JSON.parse(platform.secrets.open(webhook.sealed_target, `webhook:${webhook.id}`));
  const body = bodyOf(post.message, post.origin);
  const timestamp = String(Math.floor(platform.now() / 1000));
  const signature = createHmac('sha256', secret).update(`v0:${timestamp}:${body}`).digest('hex');
  const headers = {
    'content-type': 'application/json',
    'aether-delivery': post.id,
    'aether-timestamp': timestamp,
    'aether-signature': `v0=${signature}`,
  };
  const patience = AbortSignal.timeout(PATIENCE_MS);
  const response = await guardedFetch(platform.guard, post.sender)(url, {
    method: 'POST',
    headers,
    body,
    signal: AbortSignal.any([signal, patience]),
  }).catch((error: unknown) => {
    if (patience.aborted) throw new Error(`${webhook.host} did not answer in time.`);
    throw hasCode(error, 'address_refused') ? new Refusal(error.message) : error;
  });
  await response.body?.cancel();
  if (response.ok) return;
  const mayPass = response.status >= 500 || [408, 429].includes(response.status);
  throw new (mayPass ? Error : Refusal)(`${webhook.host} answered with status ${response.status}.`);
}
