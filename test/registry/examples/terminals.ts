import { operations } from '../../../src/common/operations/index.ts';
import { createDevice } from '../../inbox/push-service.ts';
import { createWorkspace, launchScript } from '../../runs/launching.ts';
import { example, type World } from '../example.ts';

const { terminals, board, push } = operations;

async function steeredRun({ admin }: World) {
  const { id } = await launchScript(admin, (await createWorkspace(admin)).id, 'sleep 120');
  const { shell } = await admin.api.terminals.openShell({ id });
  return { id, shell, allowed: [{ id, actions: ['view' as const, 'steer' as const] }] };
}

export const examples = [
  ...[terminals.listShells, terminals.openShell, terminals.uploadImage].map((operation) =>
    example(operation, async (world) => {
      const { id, allowed } = await steeredRun(world);
      return { input: { id }, allowed, body: operation === terminals.uploadImage ? 'GIF89a' : undefined };
    }),
  ),
  example(terminals.closeShell, async (world) => {
    const { id, shell, allowed } = await steeredRun(world);
    return { input: { id, shell }, allowed };
  }),

  example(board.list, async () => ({ input: { column: 'finished' as const }, allowed: 'member' })),

  example(push.get, async () => ({ input: {}, allowed: 'member' })),
  example(push.unsubscribe, async () => ({ input: {}, allowed: 'member' })),
  example(push.subscribe, async ({ server }) => {
    server.platform.config.allowedHosts.push('localhost');
    const endpoint = `http://localhost:${new URL(server.url).port}/push`;
    return { input: { endpoint, keys: createDevice().keys }, allowed: 'member' };
  }),
];
