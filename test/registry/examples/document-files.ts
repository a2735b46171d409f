import { newId } from '../../../src/common/ids.ts';
import { operations } from '../../../src/common/operations/index.ts';
import { pushedWorkspace, removeScratchDirs } from '../../repositories/clones.ts';
import { example } from '../example.ts';

const { documents } = operations;

async function opened({ admin }) {
  const { id: workspaceId } = await pushedWorkspace(admin, `Shop ${newId()}`);
  removeScratchDirs();
  const { id } = await admin.api.documents.open({ workspaceId, path: 'README.md' });
  return { id, workspaceId };
}

const onDocument = (actions, onWorkspace?) => async (world) => {
  const { id, workspaceId } = await opened(world);
  return {
    input: { id },
    allowed: [{ id, actions }, ...(onWorkspace ? [{ id: workspaceId, actions: onWorkspace }] : [])],
  };
};

export const examples = [
  example(documents.open, async (world) => {
    const { workspaceId } = await opened(world);
    return { input: { workspaceId, path: 'README.md' }, allowed: [{ id: workspaceId, actions: ['view'] }] };
  }),
  example(documents.tie, async (world) => {
    const { input, allowed } = await onDocument(['view', 'edit'], ['view'])(world);
    return { input: { ...input, workspaceId: allowed[1].id }, allowed };
  }),
  example(documents.untie, onDocument(['view', 'edit'])),
  example(documents.status, onDocument(['view'])),
  example(documents.commit, onDocument(['view'], ['view', 'push'])),
  example(documents.pull, onDocument(['view', 'edit'], ['view'])),
];
