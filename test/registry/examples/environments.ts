import { operations } from '../../../src/common/operations/index.ts';
import { example } from '../example.ts';

const { env, disk } = operations;

export const examples = [
  ...[env.get, env.openShell, env.save, env.reset, env.stop].map((operation) =>
    example(operation, async () => ({ input: {}, allowed: 'member' })),
  ),
  ...[disk.get, disk.reclaim].map((operation) =>
    example(operation, async () => ({ input: {}, allowed: 'orgAdmin' })),
  ),
  example(env.uploadImage, async () => ({ input: {}, body: 'GIF89a', allowed: 'member' })),
  example(env.closeShell, async ({ member }) => ({
    input: await member.api.env.openShell({}),
    allowed: 'member',
  })),
];
