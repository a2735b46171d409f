import type { Resources } from '../access/index.ts';
import type { Module, Platform } from '../platform/index.ts';
import { deliveryHandlers, webhookHandlers } from './handlers.ts';
import { outboxJobs } from './outbox.ts';

export { forwardsAnywhere, inboxDestinationsOf } from './forwarding.ts';
export { requireMailServer, sendMail } from './mail.ts';
export { type Message, Refusal } from './message.ts';
export { deliveriesAbout, queueDelivery, type Unsent } from './outbox.ts';
export { deliveryMigrations } from './tables.ts';
export { findWebhook } from './webhooks.ts';

export function createDelivery({
  platform,
  resources,
}: {
  platform: Platform;
  resources: Resources;
}): Module {
  resources.onMemberRemoved(async (tx, { userId, orgId }) => {
    for (const table of ['inbox_forwarding', 'webhooks'] as const)
      await tx.deleteFrom(table).where('user_id', '=', userId).where('org_id', '=', orgId).execute();
  });
  return {
    handlers: [...webhookHandlers(platform), ...deliveryHandlers(platform)],
    jobs: outboxJobs(platform),
  };
}
