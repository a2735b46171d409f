import * as z from 'zod';
import { noun } from './contract.ts';
import { id, idOf, name, pageFields, pageOf } from './fields.ts';
import { resource } from './resources.ts';
import { prompt, timeLimitSeconds } from './run-controls.ts';

const MAX_TEXT_LENGTH = 100_000;

const content = z.object({
  name,
  text: prompt(MAX_TEXT_LENGTH).describe('What the agent is to do'),
  agentId: idOf('agent'),
  base: prompt(255).nullable().describe("The branch to start from; null for the workspace's own"),
  timeLimitSeconds: timeLimitSeconds.nullable().describe("Null for the workspace's"),
});

const savedTask = resource.extend({ ...content.shape, workspaceId: id });
export type SavedTask = z.output<typeof savedTask>;

const target = z.object({ id: idOf('task') });

const savedTasks = noun('saved-tasks', {
  create: {
    route: 'POST /saved-tasks',
    summary: 'Save a task in a workspace, to launch again or to schedule',
    input: z.object({
      workspaceId: idOf('workspace'),
      ...content.partial({ base: true, timeLimitSeconds: true }).shape,
    }),
    output: savedTask,
    cli: { args: ['name', 'text'] },
  },
  list: {
    route: 'GET /saved-tasks',
    summary: 'List saved tasks, by name',
    input: z.object({ workspaceId: idOf('workspace').optional(), ...pageFields }),
    output: pageOf(savedTask),
    cli: { columns: ['id', 'name', 'text'] },
  },
  get: { route: 'GET /saved-tasks/{id}', summary: 'Show a saved task', input: target, output: savedTask },
  update: {
    route: 'PATCH /saved-tasks/{id}',
    summary: 'Change the given fields of a saved task',
    input: target.extend(content.partial().shape),
    output: savedTask,
  },
});

export const savedTaskOperations = { 'saved-tasks': savedTasks };
