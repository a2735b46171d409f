import { operations } from '../../../src/common/operations/index.ts';
import { draft, task } from '../../missions/missions.ts';
import { createWorkspace, ended } from '../../runs/launching.ts';
import { example } from '../example.ts';

const { implementations, missions, tasks } = operations;

/** A mission whose one task is this script, on whose workspace the caller needs these actions. */
async function onMission(
  world,
  actions,
  { script = 'touch a', started = true, usesAgent = false, input = {} } = {},
) {
  const mission = await draft(world, { tasks: [task('a', script)] });
  if (started) await mission.run();
  for (const run of await mission.runs()) await ended(world.admin, run);
  const agent = usesAgent ? [{ id: mission.agent.id, actions: ['view', 'use'] }] : [];
  return { input: { id: mission.id, ...input }, allowed: [{ id: mission.workspace.id, actions }, ...agent] };
}

const LAUNCH = ['view', 'launch'];
const ON_TASK = { script: 'true', input: { taskId: 'a' } };

export const examples = [
  example(missions.create, async ({ admin }) => {
    const { id } = await createWorkspace(admin);
    return { input: { workspaceId: id }, allowed: [{ id, actions: LAUNCH }] };
  }),
  example(missions.list, async () => ({ input: {}, allowed: 'member' })),
  example(missions.get, (world) => onMission(world, ['view'], { started: false })),
  example(missions.sources, (world) => onMission(world, ['view'], { started: false })),
  example(missions.update, (world) => onMission(world, LAUNCH, { started: false })),
  example(missions.cancel, (world) => onMission(world, LAUNCH, { started: false })),
  example(missions.approve, (world) => onMission(world, LAUNCH, { started: false, usesAgent: true })),
  example(missions.revise, (world) => onMission(world, LAUNCH, { script: 'true' })),
  example(missions.rebuild, (world) => onMission(world, LAUNCH, { script: 'true' })),
  example(missions.diff, (world) => onMission(world, ['view'])),
  example(missions.deliver, (world) => onMission(world, ['view', 'push'])),
  example(missions.replaceIntegrator, async (world) => {
    const { id, workspace, agent, settled } = await draft(world, { objective: 'Plan' }, 'true');
    await settled();
    const allowed = [
      { id: workspace.id, actions: LAUNCH },
      { id: agent.id, actions: ['view', 'use'] },
    ];
    return { input: { id }, allowed };
  }),
  example(missions.why, async ({ admin }) => {
    const { id } = await createWorkspace(admin);
    return { input: { id, at: 'readme.txt:1' }, allowed: [{ id, actions: ['view'] }] };
  }),
  example(implementations.get, (world) => onMission(world, ['view'], { started: false })),
  example(implementations.report, async ({ admin: { api } }) => {
    const { id: documentId } = await api.documents.create({});
    const { id } = await api.missions.create({ documentId, tasks: [task('a', '')] });
    const { graphRevision, planRevision } = await api.missions.approve({ id, outside: true });
    const report = { action: 'start_implementation', graphRevision, planRevision };
    return { input: { id, report, idempotencyKey: 'one' }, allowed: [{ id, actions: ['view', 'edit'] }] };
  }),
  example(tasks.accept, (world) => onMission(world, LAUNCH, ON_TASK)),
  example(tasks.retry, (world) => onMission(world, LAUNCH, { ...ON_TASK, usesAgent: true })),
  example(tasks.takeOver, (world) => onMission(world, LAUNCH, ON_TASK)),
  example(tasks.submit, async (world) => {
    const { input, allowed } = await onMission(world, LAUNCH, ON_TASK);
    await world.admin.api.tasks.takeOver(input);
    return { input: { ...input, branch: 'main' }, allowed };
  }),
];
