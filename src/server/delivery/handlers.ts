import { AetherError, messageOf } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { deliveryOperations, type Webhook } from '../../common/operations/delivery.ts';
import { DONE } from '../../common/operations/fields.ts';
import {
  type Handler,
  implement,
  iso,
  MEMBER,
  newestFirst,
  newSecret,
  type Platform,
  readPage,
} from '../platform/index.ts';
import { forwardingOf } from './forwarding.ts';
import { requireMailServer } from './mail.ts';
import { deliveryOf, SHOWN, sendNow } from './outbox.ts';
import { findWebhook, sealTarget, type WebhookRow, webhooksOf } from './webhooks.ts';

const { webhooks, deliveries } = deliveryOperations;

const MAX_WEBHOOKS = 50;

const TEST = {
  subject: 'A test from Aether',
  paragraphs: ['Messages from Aether reach you here.'],
  path: '/inbox',
};

function webhookOf({ id, name, host, created_at }: WebhookRow): Webhook {
  return { id, name, host, createdAt: iso(created_at) };
}

export function webhookHandlers(platform: Platform): Handler[] {
  const { store, guard, now } = platform;
  return [
    implement(webhooks.create, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ input: { name, url }, caller, transact, audit }) {
        const { host, hostname, username, password } = new URL(url);
        if (username || password)
          throw new AetherError('invalid_input', 'url: must not hold a user name or password.');
        await guard.checkHost(hostname, caller);
        const [id, secret] = [newId(), newSecret()];
        const sealed_target = sealTarget(platform, id, { url, secret });
        const row = {
          id,
          user_id: caller.userId,
          org_id: caller.orgId,
          name,
          host,
          sealed_target,
          created_at: now(),
        };
        audit({ host });
        await transact(async (tx) => {
          await store.lock(tx, `webhooks:${caller.userId}`);
          const others = await webhooksOf(tx, caller);
          if (others.some((other) => other.name === name))
            throw new AetherError('conflict', `You have a webhook named “${name}” already.`);
          if (others.length >= MAX_WEBHOOKS)
            throw new AetherError('too_large', `You can have ${MAX_WEBHOOKS} webhooks.`);
          await tx.insertInto('webhooks').values(row).execute();
        });
        return { ...webhookOf(row), secret };
      },
    }),
    implement(webhooks.list, {
      effect: 'read',
      needs: () => MEMBER,
      run: async ({ caller }) => ({ items: (await webhooksOf(store.db, caller)).map(webhookOf) }),
    }),
    implement(webhooks.delete, {
      effect: 'destroy',
      needs: () => MEMBER,
      async run({ input, caller, transact }) {
        const { id } = await findWebhook(store.db, caller, input.webhook);
        await transact((tx) => tx.deleteFrom('webhooks').where('id', '=', id).execute());
        return DONE;
      },
    }),
  ];
}

export function deliveryHandlers(platform: Platform): Handler[] {
  const { store, config } = platform;
  return [
    implement(deliveries.list, {
      effect: 'read',
      needs: () => MEMBER,
      async run({ input, caller }) {
        const own = store.db
          .selectFrom('deliveries')
          .select(SHOWN)
          .where((where) => where.and({ user_id: caller.userId, org_id: caller.orgId }));
        const page = await readPage(own, newestFirst('deliveries'), input);
        return { ...page, items: page.items.map(deliveryOf) };
      },
    }),
    implement(deliveries.test, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ input: { webhook }, caller: sender, signal }) {
        const to = webhook ? { webhookId: webhook } : { emails: [sender.email] };
        await sendNow(platform, { id: newId(), sender, to, message: TEST, signal }).catch(
          (cause: unknown) => {
            throw cause instanceof AetherError
              ? cause
              : new AetherError('connection_failed', messageOf(cause), { cause });
          },
        );
        return DONE;
      },
    }),
    implement(deliveries.settings, {
      effect: 'read',
      needs: () => MEMBER,
      run: async ({ caller }) => ({
        ...(await forwardingOf(store.db, caller)),
        canEmail: config.smtpUrl !== undefined,
      }),
    }),
    implement(deliveries.forward, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ input, caller, transact }) {
        if (input.email) requireMailServer(config);
        await transact(async (tx) => {
          const { email, webhook } = { ...(await forwardingOf(tx, caller)), ...input };
          const chosen = {
            by_email: Number(email),
            webhook_id: webhook && (await findWebhook(tx, caller, webhook)).id,
          };
          await tx
            .insertInto('inbox_forwarding')
            .values({ user_id: caller.userId, org_id: caller.orgId, ...chosen })
            .onConflict((conflict) => conflict.columns(['user_id', 'org_id']).doUpdateSet(chosen))
            .execute();
        });
        return DONE;
      },
    }),
  ];
}
