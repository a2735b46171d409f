import type { Resources } from '../access/index.ts';
import type { Module, Platform } from '../platform/index.ts';
import { forwardingJob } from './forwarding.ts';
import { inboxHandlers } from './handlers.ts';
import { notify } from './notices.ts';
import { pushJob } from './push/delivery.ts';
import { pushHandlers } from './push/handlers.ts';
import { ensureVapidKeys } from './push/keys.ts';

export { notify, renote, withdraw } from './notices.ts';
export { inboxMigrations } from './tables.ts';

export function createInbox({ platform, resources }: { platform: Platform; resources: Resources }): Module {
  resources.onShared(async (tx, { resourceId, by, memberIds }) => {
    for (const userId of memberIds) {
      // Their request, if they made one, has been answered.
      await tx
        .deleteFrom('inbox_items')
        .where((where) => where.and({ kind: 'access_requested', resource_id: resourceId, actor_id: userId }))
        .execute();
      if (userId !== by.userId)
        await notify(tx, { userId, kind: 'shared', resourceId, actorId: by.userId }, platform.now());
    }
  });
  return {
    handlers: [...inboxHandlers(platform), ...pushHandlers(platform)],
    jobs: [pushJob(platform), forwardingJob(platform)],
    start: () => ensureVapidKeys(platform),
  };
}
