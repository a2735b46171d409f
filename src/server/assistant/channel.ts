import type { Channel, Platform } from '../platform/index.ts';
import { readEvents, topicOfLog } from './log.ts';
import { markSeen } from './notices.ts';
import { refuseAdminMode } from './privacy.ts';

export const EVENTS_AT_ONCE = 200;

/**
 * Sends a chat's events after `?after=`, as JSON arrays. The first frame comes even if it is empty. The owner may
 * send back the `seq` that they have seen.
 */
export function chatChannel({ store, bus }: Platform): Channel {
  return {
    path: '/chats/{id}',
    type: 'chat',
    maxFrameBytes: 128,
    open(connection) {
      let after = Math.min(Number.parseInt(connection.query.get('after') ?? '', 10) || 0, 2 ** 31 - 1);
      let seen = 0;
      let [isFirst, isDue, isSending] = [true, false, false];

      /** One frame at a time, so that a slow reader costs no memory. */
      async function catchUp(): Promise<void> {
        isDue = true;
        if (isSending) return;
        isSending = true;
        while (isDue) {
          isDue = false;
          await refuseAdminMode(store.db, connection.caller, connection.resourceId);
          const events = await readEvents(store.db, connection.resourceId, { after, limit: EVENTS_AT_ONCE });
          after = events.at(-1)?.seq ?? after;
          isDue ||= events.length === EVENTS_AT_ONCE;
          if (events.length > 0 || isFirst)
            await new Promise<void>((sent) => connection.send(JSON.stringify(events), sent));
          isFirst = false;
        }
        isSending = false;
      }

      const wake = (): void => void catchUp().catch((error: unknown) => connection.close(error));
      const unsubscribe = bus.subscribe(topicOfLog(connection.resourceId), wake);
      wake();
      async function receive(frame: Buffer): Promise<void> {
        const seq = Number(String(frame));
        if (Number.isInteger(seq) && seq > seen && seq <= after && connection.may('steer')) {
          seen = seq;
          await store.transact((tx) => markSeen(tx, connection.resourceId, seq));
        }
      }
      return { receive, recheck: wake, closed: unsubscribe };
    },
  };
}
