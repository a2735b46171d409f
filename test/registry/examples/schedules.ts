import { newId } from '../../../src/common/ids.ts';
import { operations } from '../../../src/common/operations/index.ts';
import { SELDOM } from '../../schedules/rig.ts';
import { example } from '../example.ts';

const { schedules, 'saved-tasks': tasks } = operations;

const LAUNCH = ['view', 'launch'];

async function ownSchedule({ admin: { api } }) {
  const notebook = await api.notebooks.create({ name: 'Sales' });
  const { id } = await api.schedules.create({ notebookId: notebook.id, cron: SELDOM });
  return { input: { id }, allowed: 'owner' };
}

async function taskInput({ admin: { api } }) {
  const { id: workspaceId } = await api.workspaces.create({ name: `Shop ${newId()}` });
  const { id: agentId } = await api.agents.create({ name: `Script ${newId()}`, headless: ['true'] });
  return { workspaceId, agentId, name: 'Tidy', text: 'Tidy up' };
}

async function onTask(world, actions) {
  const { id, workspaceId } = await world.admin.api['saved-tasks'].create(await taskInput(world));
  return { input: { id }, allowed: [{ id: workspaceId, actions }] };
}

export const examples = [
  example(schedules.create, async ({ admin }) => {
    const { id } = await admin.api.notebooks.create({ name: 'Sales' });
    return { input: { notebookId: id, cron: SELDOM }, allowed: [{ id, actions: ['view', 'run'] }] };
  }),
  example(schedules.list, async () => ({ input: {}, allowed: 'member' })),
  example(schedules.preview, async () => ({ input: { cron: '0 9 * * 1' }, allowed: 'member' })),
  ...['get', 'update', 'delete', 'pause', 'resume', 'run', 'stop', 'history', 'review'].map((verb) =>
    example(schedules[verb], ownSchedule),
  ),
  example(schedules.accept, async (world) => {
    const { input } = await ownSchedule(world);
    const { fingerprint } = await world.admin.api.schedules.review(input);
    return { input: { ...input, fingerprint }, allowed: 'owner' };
  }),
  example(tasks.create, async (world) => {
    const input = await taskInput(world);
    const allowed = [
      { id: input.workspaceId, actions: LAUNCH },
      { id: input.agentId, actions: ['view', 'use'] },
    ];
    return { input, allowed };
  }),
  example(tasks.list, async () => ({ input: {}, allowed: 'member' })),
  example(tasks.get, (world) => onTask(world, ['view'])),
  example(tasks.update, (world) => onTask(world, LAUNCH)),
];
