import { newId } from '../../../src/common/ids.ts';
import { operations } from '../../../src/common/operations/index.ts';
import { createWorkspace, ended, launchScript, printed } from '../../runs/launching.ts';
import { share } from '../../support/people.ts';
import { example, type World } from '../example.ts';

const { agents, limits, runs, setup, steering, variables } = operations;

function createAgent({ admin }: World) {
  return admin.api.agents.create({ name: `Echo ${newId()}`, headless: ['echo', '{task}'] });
}

async function launch({ admin }: World) {
  return launchScript(admin, (await createWorkspace(admin)).id, 'echo work > work.txt');
}

/** A finished run that the member could take over. */
async function launchShared(world: World) {
  const run = await ended(world.admin, await launch(world));
  await share(world.admin, run.workspace.id, world.member, ['view', 'launch']);
  await share(world.admin, run.agent.id, world.member, ['view', 'use']);
  return run;
}

/** Where the walk withholds `view` on such a run, its workspace would still give it. */
async function hideUnlessGranted({ admin, member }: World, id: string) {
  if ((await admin.api.sharing.get({ id })).entries.length === 0) await share(admin, id, member, []);
}

export const examples = [
  example(agents.create, async () => ({
    input: { name: `Shell ${newId()}`, interactive: ['bash'] },
    allowed: 'member',
  })),
  example(agents.list, async () => ({ input: {}, allowed: 'member' })),
  example(agents.get, async (world) => {
    const { id } = await createAgent(world);
    return { input: { id }, allowed: [{ id, actions: ['view'] }] };
  }),
  example(agents.update, async (world) => {
    const { id } = await createAgent(world);
    return { input: { id, interactive: ['bash'] }, allowed: [{ id, actions: ['view', 'edit'] }] };
  }),

  example(runs.create, async (world) => {
    const [workspace, agent] = [await createWorkspace(world.admin), await createAgent(world)];
    return {
      input: { workspaceId: workspace.id, agentId: agent.id, task: 'Say hello' },
      allowed: [
        { id: workspace.id, actions: ['view', 'launch'] },
        { id: agent.id, actions: ['view', 'use'] },
      ],
    };
  }),
  example(runs.list, async () => ({ input: {}, allowed: 'member' })),
  ...[runs.get, runs.diff, runs.logs, runs.messages].map((operation) =>
    example(operation, async (world) => {
      const { id } = await launch(world);
      return { input: { id }, allowed: [{ id, actions: ['view'] }] };
    }),
  ),
  example(runs.message, async (world) => {
    const { id } = await launch(world);
    return { input: { id, text: 'And the tests' }, allowed: [{ id, actions: ['view', 'steer'] }] };
  }),
  ...[runs.pause, runs.resume].map((operation) =>
    example(operation, async (world) => {
      const { id } = await launchScript(
        world.admin,
        (await createWorkspace(world.admin)).id,
        `echo ready; sleep 20`,
      );
      await printed(world.admin, { id }, 'ready');
      return { input: { id }, allowed: [{ id, actions: ['view', 'steer'] }] };
    }),
  ),
  ...[runs.reopen, runs.abandon, runs.archive, runs.unarchive].map((operation) =>
    example(operation, async (world) => {
      const { id } = await ended(world.admin, await launch(world));
      return { input: { id }, allowed: [{ id, actions: ['view', 'steer'] }] };
    }),
  ),
  example(runs.handOver, async (world) => {
    const { id } = await launchShared(world);
    return {
      input: { id, memberId: world.member.id },
      allowed: [{ id, actions: ['view', 'manage'] }],
      whenGranted: () => hideUnlessGranted(world, id),
    };
  }),
  ...[runs.accept, runs.decline].map((operation) =>
    example(operation, async (world) => {
      const { id } = await launchShared(world);
      await world.admin.api.runs.handOver({ id, memberId: world.member.id });
      return {
        input: { id },
        allowed: [{ id, actions: ['view'] }],
        whenGranted: () => hideUnlessGranted(world, id),
      };
    }),
  ),
  example(steering.list, async () => ({ input: {}, allowed: 'member' })),
  ...[steering.allow, steering.revoke].map((operation) =>
    example(operation, async ({ admin }) => ({ input: { memberId: admin.id }, allowed: 'member' })),
  ),
  ...[limits.get, setup.get, variables.list].map((operation) =>
    example(operation, async ({ admin }) => {
      const { id } = await admin.api.workspaces.create({ name: newId() });
      return { input: { id }, allowed: [{ id, actions: ['view'] }] };
    }),
  ),
  ...[
    [limits.set, { maxRuns: 2, budget: 5 }],
    [setup.set, { script: 'npm ci' }],
    [variables.set, { name: 'REGION', value: 'south' }],
    [variables.remove, { name: 'REGION' }],
  ].map(([operation, input]) =>
    example(operation, async ({ admin }) => {
      const { id } = await admin.api.workspaces.create({ name: newId() });
      await admin.api.variables.set({ id, name: 'REGION', value: 'north' });
      return { input: { id, ...input }, allowed: [{ id, actions: ['view', 'manage'] }] };
    }),
  ),
  ...[runs.close, runs.kill].map((operation) =>
    example(operation, async (world) => {
      const { id } = await launch(world);
      return { input: { id }, allowed: [{ id, actions: ['view', 'steer'] }] };
    }),
  ),
];
