import { AetherError } from '../../../common/errors.ts';
import type { Platform, Tx } from '../../platform/index.ts';

/** Refuses to leave the server without a platform admin who can sign in. Call it after the change. */
export async function keepPlatformAdmin({ store }: Platform, tx: Tx): Promise<void> {
  await store.lock(tx, 'platform-admins');
  await tx
    .selectFrom('users')
    .innerJoin('members', 'user_id', 'id')
    .select('id')
    .where('platform_admin', '=', 1)
    .executeTakeFirstOrThrow(
      () =>
        new AetherError('conflict', 'The server needs at least one platform admin.', {
          remedy: 'Make someone else a platform admin first.',
        }),
    );
}
