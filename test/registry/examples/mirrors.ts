import { newId } from '../../../src/common/ids.ts';
import { operations } from '../../../src/common/operations/index.ts';
import { pushedWorkspace } from '../../repositories/clones.ts';
import { example, type World } from '../example.ts';

const { mirrors } = operations;

/** A workspace that follows the clone which it was pushed from. */
async function mirrorOf({ admin }: World) {
  const { id, clone } = await pushedWorkspace(admin, `Shop ${newId()}`);
  await admin.api.mirrors.set({ id, url: clone.dir });
  return { id, clone };
}

export const examples = [
  example(mirrors.get, async (world) => {
    const { id } = await mirrorOf(world);
    return { input: { id }, allowed: [{ id, actions: ['view'] }] };
  }),
  example(mirrors.set, async (world) => {
    const { id } = await mirrorOf(world);
    return { input: { id, intervalMinutes: 30 }, allowed: [{ id, actions: ['view', 'manage'] }] };
  }),
  example(mirrors.fetch, async (world) => {
    const { id } = await mirrorOf(world);
    return { input: { id }, allowed: [{ id, actions: ['view', 'launch'] }] };
  }),
  example(mirrors.accept, async (world) => {
    const { id, clone } = await mirrorOf(world);
    await clone.git('commit', '--amend', '--message', 'Start again');
    await world.admin.api.mirrors.fetch({ id });
    const commit = await clone.git('rev-parse', 'HEAD');
    return { input: { id, commit }, allowed: [{ id, actions: ['view', 'manage'] }] };
  }),
  example(mirrors.stop, async (world) => {
    const { id } = await mirrorOf(world);
    return { input: { id }, allowed: [{ id, actions: ['view', 'manage'] }] };
  }),
];
