import * as z from 'zod';
import { noun } from './contract.ts';
import { done, noInput } from './fields.ts';

function keyOf(bytes: number): z.ZodString {
  const letters = Math.ceil((bytes * 4) / 3);
  return z.string().regex(new RegExp(`^[\\w-]{${letters}}={0,2}$`), `must be ${bytes} bytes in base64url`);
}

/** As a browser's `PushSubscription.toJSON()` gives it. */
const subscription = z.object({
  endpoint: z.url({ protocol: /^https?$/ }).max(4000),
  keys: z.object({ p256dh: keyOf(65), auth: keyOf(16) }),
});
export type PushTarget = z.infer<typeof subscription>;

/** What the service worker is sent. A notification replaces an earlier one of the same `path`. */
export interface PushMessage {
  title: string;
  body: string;
  path: string;
}

const push = noun('push', {
  get: {
    route: 'GET /push',
    summary: "Show the server's VAPID key, and whether this sign-in gets notifications",
    input: noInput,
    output: z.object({ publicKey: z.string(), subscribed: z.boolean() }),
  },
  subscribe: {
    route: 'PUT /push/subscription',
    summary: 'Send your notifications to a Web Push subscription, for as long as this sign-in lasts',
    input: subscription,
    output: done,
  },
  unsubscribe: {
    route: 'DELETE /push/subscription',
    summary: 'Stop the notifications of this sign-in',
    input: noInput,
    output: done,
  },
});

export const pushOperations = { push };
