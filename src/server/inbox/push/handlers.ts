import { ECDH } from 'node:crypto';
import { AetherError } from '../../../common/errors.ts';
import { DONE } from '../../../common/operations/fields.ts';
import { pushOperations } from '../../../common/operations/push.ts';
import { digestOf, type Handler, implement, MEMBER, type Platform } from '../../platform/index.ts';
import { readVapidKeys } from './keys.ts';

const { push } = pushOperations;

export function pushHandlers(platform: Platform): Handler[] {
  const { store, secrets, guard } = platform;
  return [
    implement(push.get, {
      effect: 'read',
      needs: () => MEMBER,
      async run({ caller }) {
        const subscription = await store.db
          .selectFrom('push_subscriptions')
          .select('credential_id')
          .where('credential_id', '=', caller.credentialId)
          .executeTakeFirst();
        return {
          publicKey: (await readVapidKeys(platform)).publicKey,
          subscribed: subscription !== undefined,
        };
      },
    }),

    implement(push.subscribe, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ input, caller, transact, audit }) {
        const { credentialId } = caller;
        if (!credentialId) throw new AetherError('forbidden', 'Only a signed-in device can subscribe.');
        refuseUnlessOnCurve(input.keys.p256dh);
        const { hostname } = new URL(input.endpoint);
        await guard.checkHost(hostname, caller);
        audit({ service: hostname });
        const row = {
          credential_id: credentialId,
          endpoint_digest: digestOf(input.endpoint),
          target: secrets.seal(JSON.stringify(input), credentialId),
          // Apple's service refuses a sender whose address is not a public one.
          sender: platform.config.publicUrl?.startsWith('https:') ? platform.url : `mailto:${caller.email}`,
        };
        await transact(async (tx) => {
          await store.lock(tx, 'push-subscriptions');
          // A browser keeps its endpoint when someone else signs in to it.
          await tx
            .deleteFrom('push_subscriptions')
            .where((where) => where.or({ credential_id: credentialId, endpoint_digest: row.endpoint_digest }))
            .execute();
          await tx.insertInto('push_subscriptions').values(row).execute();
        });
        return DONE;
      },
    }),

    implement(push.unsubscribe, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ caller, transact }) {
        await transact((tx) =>
          tx.deleteFrom('push_subscriptions').where('credential_id', '=', caller.credentialId).execute(),
        );
        return DONE;
      },
    }),
  ];
}

function refuseUnlessOnCurve(key: string): void {
  try {
    ECDH.convertKey(key, 'prime256v1', 'base64url');
  } catch (cause) {
    throw new AetherError('invalid_input', 'keys.p256dh: must be a P-256 public key.', { cause });
  }
}
