import { operations } from '../../../src/common/operations/index.ts';
import { createWorkspace, launchScript } from '../../runs/launching.ts';
import { example, type World } from '../example.ts';

const { files } = operations;
const path = 'readme.txt';

async function branch({ admin }: World, ...actions: 'push'[]) {
  const { id } = await createWorkspace(admin);
  return { workspaceId: id, allowed: [{ id, actions: ['view' as const, ...actions] }] };
}

export const examples = [
  ...[files.get, files.download].map((operation) =>
    example(operation, async (world) => {
      const { workspaceId, allowed } = await branch(world);
      return { input: { workspaceId, path }, allowed };
    }),
  ),
  example(files.list, async (world) => {
    const { workspaceId, allowed } = await branch(world);
    return { input: { workspaceId }, allowed };
  }),
  example(files.upload, async ({ admin }) => {
    const { id } = await launchScript(admin, (await createWorkspace(admin)).id, 'sleep 120');
    return {
      input: { runId: id, path: 'new.txt' },
      body: 'new',
      allowed: [{ id, actions: ['view', 'steer'] }],
    };
  }),
  example(files.uploadMany, async (world) => {
    const { workspaceId, allowed } = await branch(world, 'push');
    return { input: { workspaceId }, body: '{"path":"a.txt","size":3}\none', allowed };
  }),
  example(files.createFolder, async (world) => {
    const { workspaceId, allowed } = await branch(world, 'push');
    return { input: { workspaceId, path: 'docs' }, allowed };
  }),
  example(files.move, async (world) => {
    const { workspaceId, allowed } = await branch(world, 'push');
    return { input: { workspaceId, path, to: 'docs/readme.txt' }, allowed };
  }),
  example(files.delete, async (world) => {
    const { workspaceId, allowed } = await branch(world, 'push');
    return { input: { workspaceId, path }, allowed };
  }),
];
