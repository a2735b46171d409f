import type { Module, Platform } from '../platform/index.ts';
import { deliveryHandlers, webhookHandlers } from './handlers.ts';
import { outboxJobs } from './outbox.ts';

export { forwardsAnywhere, inboxDestinationsOf } from './forwarding.ts';
export { requireMailServer } from './mail.ts';
export type { Message } from './message.ts';
export { deliveriesAbout, queueDelivery, type Unsent } from './outbox.ts';
export { deliveryMigrations } from './tables.ts';
export { findWebhook } from './webhooks.ts';

export function createDelivery(platform: Platform): Module {
  return {
    handlers: [...webhookHandlers(platform), ...deliveryHandlers(platform)],
    jobs: outboxJobs(platform),
  };
}
