import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { PushMessage, PushTarget } from '../../../common/operations/push.ts';
import type { VapidKeys } from './keys.ts';

interface Push {
  target: PushTarget;
  message: PushMessage;
  vapid: VapidKeys & { subject: string };
  lifeSeconds: number;
}

const PATIENCE_MS = 15_000;

/**
 * Gives the status of the answer. The library encrypts and signs; the request is made here, so that it goes
 * to the address that the guard has checked. A redirect is not followed.
 */
export async function postToPushService(
  { target, message, vapid, lifeSeconds }: Push,
  checkHost: (host: string) => Promise<string>,
  signal: AbortSignal,
): Promise<number> {
  const url = new URL(target.endpoint);
  const address = await checkHost(url.hostname);
  const { generateRequestDetails } = await import('web-push');
  const { headers, body } = generateRequestDetails(target, JSON.stringify(message), {
    vapidDetails: vapid,
    TTL: lifeSeconds,
    urgency: 'high',
  });
  const { request } = await (url.protocol === 'https:' ? import('node:https') : import('node:http'));
  const posting = request(url, {
    method: 'POST',
    hostname: address,
    // The certificate is checked against the Host header.
    headers: { ...headers, host: url.host },
    agent: false,
    signal,
  });
  const timer = setTimeout(() => posting.destroy(new Error('The push service did not answer.')), PATIENCE_MS);
  try {
    const [response] = (await once(posting.end(body), 'response')) as [IncomingMessage];
    return response.destroy().statusCode ?? 0;
  } finally {
    clearTimeout(timer);
  }
}
