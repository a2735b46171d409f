import { newId } from '../../../src/common/ids.ts';
import { operations } from '../../../src/common/operations/index.ts';
import { createWorkspace, launchScript } from '../../runs/launching.ts';
import { example, type World } from '../example.ts';

const { agents, limits, runs } = operations;

function createAgent({ admin }: World) {
  return admin.api.agents.create({ name: `Echo ${newId()}`, headless: ['echo', '{task}'] });
}

async function launch({ admin }: World) {
  return launchScript(admin, (await createWorkspace(admin)).id, 'echo work > work.txt');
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
  example(limits.get, async ({ admin }) => {
    const { id } = await admin.api.workspaces.create({ name: newId() });
    return { input: { id }, allowed: [{ id, actions: ['view'] }] };
  }),
  example(limits.set, async ({ admin }) => {
    const { id } = await admin.api.workspaces.create({ name: newId() });
    return { input: { id, maxRuns: 2, budget: 5 }, allowed: [{ id, actions: ['view', 'manage'] }] };
  }),
  ...[runs.close, runs.kill].map((operation) =>
    example(operation, async (world) => {
      const { id } = await launch(world);
      return { input: { id }, allowed: [{ id, actions: ['view', 'steer'] }] };
    }),
  ),
];
