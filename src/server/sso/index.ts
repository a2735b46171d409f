import { DAY, HOUR, type Job, type Module, type Platform } from '../platform/index.ts';
import { returnRoutes } from './attempts.ts';
import { identityHandlers } from './identities.ts';
import { watchRemovals } from './leavers.ts';
import { newcomerHandlers } from './newcomers.ts';
import type { Parts } from './parts.ts';
import { providerHandlers } from './providers.ts';
import { signInHandlers } from './signing-in.ts';

export { ssoMigrations } from './tables.ts';

const WAITING_MS = 30 * DAY;

export function createSso(parts: Parts): Module {
  watchRemovals(parts);
  return {
    handlers: [
      ...providerHandlers(parts.platform),
      ...signInHandlers(parts),
      ...identityHandlers(parts),
      ...newcomerHandlers(parts),
    ],
    routes: returnRoutes(parts.platform),
    jobs: [expiryJob(parts.platform)],
  };
}

function expiryJob({ store, now }: Platform): Job {
  return {
    kind: 'sso.remove-expired',
    everyMs: HOUR,
    run: () =>
      store.transact(async (tx) => {
        // Kept a little longer, so that a late return is told that it is late.
        await tx
          .deleteFrom('sso_attempts')
          .where('expires_at', '<', now() - HOUR)
          .execute();
        await tx
          .deleteFrom('sso_newcomers')
          .where('asked_at', '<', now() - WAITING_MS)
          .execute();
      }),
  };
}
