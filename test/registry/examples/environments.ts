import { operations } from '../../../src/common/operations/index.ts';
import { example } from '../example.ts';

const { env } = operations;

export const examples = [
  ...[env.get, env.openShell, env.stop].map((operation) =>
    example(operation, async () => ({ input: {}, allowed: 'member' })),
  ),
  example(env.uploadImage, async () => ({ input: {}, body: 'GIF89a', allowed: 'member' })),
  example(env.closeShell, async ({ member }) => ({
    input: await member.api.env.openShell({}),
    allowed: 'member',
  })),
];
