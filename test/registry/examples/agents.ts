import { newId } from '../../../src/common/ids.ts';
import { operations } from '../../../src/common/operations/index.ts';
import { ACP_COMMAND, acpFiles, builtIn, needing } from '../../agents/scripted.ts';
import { createWorkspace } from '../../runs/launching.ts';
import { share } from '../../support/people.ts';
import { example, type World } from '../example.ts';

const { agents, runs } = operations;

async function launchAsking({ admin }: World) {
  const workspace = await createWorkspace(admin, acpFiles());
  const agent = await admin.api.agents.create({ name: `Enhanced ${newId()}`, enhanced: ACP_COMMAND });
  const run = await admin.api.runs.create({
    workspaceId: workspace.id,
    agentId: agent.id,
    task: 'Cap discounts',
  });
  return needing(admin, run, 'permission');
}

export const examples = [
  example(agents.reset, async ({ admin }) => {
    const { id } = await builtIn(admin, 'pi');
    for (const group of (await admin.api.groups.list({})).items) await share(admin, id, group, null);
    return { input: { id }, allowed: [{ id, actions: ['view', 'edit'] }] };
  }),
  example(runs.transcript, async (world) => {
    const { id } = await launchAsking(world);
    return { input: { id }, allowed: [{ id, actions: ['view'] }] };
  }),
  example(runs.answer, async (world) => {
    const { id } = await launchAsking(world);
    return { input: { id, option: 'allow' }, allowed: [{ id, actions: ['view', 'steer'] }] };
  }),
  example(runs.interrupt, async (world) => {
    const { id } = await launchAsking(world);
    return { input: { id }, allowed: [{ id, actions: ['view', 'steer'] }] };
  }),
];
