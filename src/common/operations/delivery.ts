import * as z from 'zod';
import { noun } from './contract.ts';
import { done, id, listOf, name, noInput, pageFields, pageOf, timestamp } from './fields.ts';

const webhook = z.object({
  id,
  name: z.string(),
  host: z.string().describe('The rest of its address is a secret'),
  createdAt: timestamp,
});
export type Webhook = z.infer<typeof webhook>;

export const delivery = z.object({
  id,
  to: z.string().describe("The addresses, or the webhook's name"),
  subject: z.string(),
  state: z.enum(['sending', 'sent', 'failed']),
  error: z.string().nullable().describe('Why the last attempt failed'),
  createdAt: timestamp,
});
export type Delivery = z.infer<typeof delivery>;

export const webhookId = z.string().min(1).max(200).describe('The name or id of a webhook of yours');

const forwarding = z.object({
  email: z.boolean().describe('Whether each new item of your Inbox is also mailed to you'),
  webhook: webhookId.nullable(),
});

const webhooks = noun('webhooks', {
  create: {
    route: 'POST /webhooks',
    summary: "Add an address that your schedules and Inbox can post to, such as a Slack channel's",
    input: z.object({
      name,
      url: z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).max(2000),
    }),
    output: webhook.extend({ secret: z.string().describe('Signs each request. Shown only now') }),
    cli: { args: ['name', 'url'] },
  },
  list: { route: 'GET /webhooks', summary: 'List your webhooks', input: noInput, output: listOf(webhook) },
  delete: {
    route: 'DELETE /webhooks/{webhook}',
    summary: 'Delete a webhook',
    input: z.object({ webhook: webhookId }),
    output: done,
  },
});

const deliveries = noun('deliveries', {
  list: {
    route: 'GET /deliveries',
    summary: 'List the mail and webhook posts sent for you in the last 30 days, newest first',
    input: z.object(pageFields),
    output: pageOf(delivery),
  },
  test: {
    route: 'POST /deliveries/test',
    summary: 'Send a test now: to a webhook, or else to your email address',
    input: z.object({ webhook: webhookId.optional() }),
    output: done,
  },
  settings: {
    route: 'GET /deliveries/settings',
    summary: 'Show where your Inbox is forwarded',
    input: noInput,
    output: forwarding.extend({ canEmail: z.boolean().describe('Whether this server has a mail server') }),
  },
  forward: {
    route: 'PATCH /deliveries/settings',
    summary: 'Choose where your Inbox is forwarded',
    input: forwarding.partial(),
    output: done,
  },
});

export const deliveryOperations = { webhooks, deliveries };
