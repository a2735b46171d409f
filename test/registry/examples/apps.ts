import { operations } from '../../../src/common/operations/index.ts';
import { appFor } from '../../mcp/clients.ts';
import { example } from '../example.ts';

const { apps } = operations;

export const examples = [
  example(apps.list, async ({ member }) => {
    await (await appFor(member)).tokens();
    return { input: {}, allowed: 'member' };
  }),
  example(apps.revoke, async ({ admin }) => {
    await (await appFor(admin)).tokens();
    return { input: { id: (await admin.api.apps.list({})).items[0].id }, allowed: 'owner' };
  }),
  example(apps.inspect, async ({ member }) => ({
    input: { request: (await appFor(member)).request() },
    allowed: 'member',
  })),
  example(apps.answer, async ({ member }) => ({
    input: { request: (await appFor(member)).request(), scopes: ['mcp:read'] },
    allowed: 'member',
  })),
];
