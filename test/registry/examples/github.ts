import { newId } from '../../../src/common/ids.ts';
import { operations } from '../../../src/common/operations/index.ts';
import { giveAccount, imported } from '../../github/connected.ts';
import { ended, launchScript } from '../../runs/launching.ts';
import { example, type World } from '../example.ts';

const { github } = operations;

/** A finished run, on a repository that the member's account may push to. */
async function finishedRun(world: World) {
  const { admin, member } = world;
  const { id: workspaceId, repository } = await imported(world, admin, await giveAccount(world, admin));
  repository.writers.push((await giveAccount(world, member)).login);
  const { id } = await ended(admin, await launchScript(admin, workspaceId, 'echo work > work.txt'));
  return { id, workspaceId };
}

async function withGh({ github, server, member }: World) {
  github.equip(server, member);
  return { input: {}, allowed: 'member' } as const;
}

export const examples = [
  example(github.status, async () => ({ input: {}, allowed: 'member' })),
  example(github.connect, withGh),
  example(github.disconnect, withGh),
  example(github.identity, async () => ({ input: {}, allowed: 'member' })),
  example(github.setIdentity, async () => ({ input: { name: 'Second Member' }, allowed: 'member' })),
  example(github.repositories, async (world) => {
    await giveAccount(world, world.member);
    return { input: { search: 'shop' }, allowed: 'member' };
  }),
  example(github.import, async (world) => {
    const { login } = await giveAccount(world, world.member);
    const { repository } = await world.github.addRepository(`${login}/shop-${newId()}`);
    return { input: { repository: repository.fullName }, allowed: 'member' };
  }),
  example(github.pullRequest, async (world) => {
    const { id } = await finishedRun(world);
    return { input: { id }, allowed: [{ id, actions: ['view'] }] };
  }),
  example(github.publish, async (world) => {
    const { id, workspaceId } = await finishedRun(world);
    return { input: { id }, allowed: [{ id: workspaceId, actions: ['view', 'push'] }] };
  }),
  example(github.refresh, async (world) => {
    const { id } = await finishedRun(world);
    await world.admin.api.github.publish({ id });
    return { input: { id }, allowed: [{ id, actions: ['view'] }] };
  }),
];
