import { newId } from '../../../src/common/ids.ts';
import { operations } from '../../../src/common/operations/index.ts';
import { pushedWorkspace } from '../../repositories/clones.ts';
import { ended, launchScript } from '../../runs/launching.ts';
import { example, type World } from '../example.ts';

const { runs } = operations;

/** A run that has ended, behind its base. */
async function finishedRun({ admin }: World) {
  const { id: workspaceId, clone, url } = await pushedWorkspace(admin, `Shop ${newId()}`);
  const { id } = await ended(admin, await launchScript(admin, workspaceId, 'echo work > work.txt'));
  await clone.commit({ 'later.txt': 'later\n' });
  await clone.git('push', url, 'main');
  return { id, workspaceId };
}

export const examples = [
  example(runs.review, async (world) => {
    const { id } = await finishedRun(world);
    const comments = [{ path: 'work.txt', line: 1, text: 'Say more' }];
    return { input: { id, comments }, allowed: [{ id, actions: ['view', 'steer'] }] };
  }),
  example(runs.mergeability, async (world) => {
    const { id } = await finishedRun(world);
    return { input: { id }, allowed: [{ id, actions: ['view'] }] };
  }),
  example(runs.merge, async (world) => {
    const { id, workspaceId } = await finishedRun(world);
    return { input: { id }, allowed: [{ id: workspaceId, actions: ['view', 'push'] }] };
  }),
  example(runs.updateFromBase, async (world) => {
    const { id } = await finishedRun(world);
    return { input: { id }, allowed: [{ id, actions: ['view', 'steer'] }] };
  }),
];
