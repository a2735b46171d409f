import { DAY, type Job, type Platform } from '../../platform/index.ts';

export function expiryJob({ store, now }: Platform): Job {
  return {
    kind: 'mcp.remove-expired',
    everyMs: DAY,
    run: () =>
      store.transact(async (tx) => {
        await tx.deleteFrom('oauth_grants').where('expires_at', '<', now()).execute();
        await tx.deleteFrom('oauth_secrets').where('expires_at', '<', now()).execute();
      }),
  };
}
