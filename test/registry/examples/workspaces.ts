import { newId } from '../../../src/common/ids.ts';
import { operations } from '../../../src/common/operations/index.ts';
import { pushedWorkspace, removeScratchDirs } from '../../repositories/clones.ts';
import { example, type World } from '../example.ts';

const { workspaces } = operations;

async function workspaceOf({ admin }: World) {
  const { id } = await pushedWorkspace(admin, `Shop ${newId()}`);
  removeScratchDirs();
  return id;
}

export const examples = [
  example(workspaces.create, async () => ({ input: { name: `Shop ${newId()}` }, allowed: 'member' })),
  example(workspaces.list, async () => ({ input: {}, allowed: 'member' })),
  ...[workspaces.get, workspaces.branches, workspaces.commits, workspaces.files].map((operation) =>
    example(operation, async (world) => {
      const id = await workspaceOf(world);
      return { input: { id }, allowed: [{ id, actions: ['view'] }] };
    }),
  ),
  example(workspaces.file, async (world) => {
    const id = await workspaceOf(world);
    return { input: { id, path: 'README.md' }, allowed: [{ id, actions: ['view'] }] };
  }),
  example(workspaces.find, async (world) => {
    const id = await workspaceOf(world);
    return { input: { id, glob: '*.md' }, allowed: [{ id, actions: ['view'] }] };
  }),
  example(workspaces.search, async (world) => {
    const id = await workspaceOf(world);
    return { input: { id, text: 'example' }, allowed: [{ id, actions: ['view'] }] };
  }),
  example(workspaces.update, async (world) => {
    const id = await workspaceOf(world);
    return { input: { id, baseBranch: 'main' }, allowed: [{ id, actions: ['view', 'manage'] }] };
  }),
  example(workspaces.retry, async ({ admin, server }) => {
    // A plain member may name no address that a test can reach.
    const url = `${server.dataDir}/no-such-repository`;
    const { id } = await admin.api.workspaces.create({ name: `Shop ${newId()}`, url });
    await server.advance(0);
    return { input: { id, url }, allowed: 'owner' };
  }),
];
