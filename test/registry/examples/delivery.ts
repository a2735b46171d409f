import { onTestFinished } from 'vitest';
import { operations } from '../../../src/common/operations/index.ts';
import { startReceiver } from '../../support/receivers.ts';
import { example } from '../example.ts';

const { webhooks, deliveries } = operations;

async function onWebhook({ admin }) {
  const { url, stop } = await startReceiver();
  onTestFinished(stop);
  const { id } = await admin.api.webhooks.create({ name: crypto.randomUUID(), url });
  return { input: { webhook: id }, allowed: 'owner' };
}

export const examples = [
  example(webhooks.create, async () => ({
    input: { name: crypto.randomUUID(), url: 'http://127.0.0.9/never-called' },
    allowed: 'member',
  })),
  ...[webhooks.list, deliveries.list, deliveries.settings].map((operation) =>
    example(operation, async () => ({ input: {}, allowed: 'member' })),
  ),
  ...[webhooks.delete, deliveries.test].map((operation) => example(operation, onWebhook)),
  example(deliveries.forward, async () => ({ input: { email: false }, allowed: 'member' })),
];
