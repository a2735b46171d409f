import * as z from 'zod';
import { AetherError } from '../../common/errors.ts';
import { id, name } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import type { Schedule } from '../../common/operations/schedules.ts';
import { defineTool } from './define.ts';
import type { Tool } from './tool.ts';

const { schedules } = operations;
const settings = schedules.update.input.omit({ id: true, inbox: true }).shape;

const LISTED_FIRINGS = 10;

function described(schedule: Schedule): object {
  const { id, name, target, cron, timezone, description, params, notify, query, paused, problem, nextAt } =
    schedule;
  return {
    ...{ id, name, target, cron, timezone, description, params, notify, query, paused, problem, nextAt },
    emails: schedule.emails,
    webhook: schedule.webhook,
    waitsForOwner: schedule.behind || schedule.proposedBy !== null,
    lastStatus: schedule.last?.status,
  };
}

const readSchedules = defineTool({
  name: 'read_schedules',
  title: 'Read schedules',
  description:
    "Lists the member's schedules, and the saved tasks that could be scheduled. Given a schedule, shows it with its latest firings: status, errors, and for each query its row count and result id.",
  effect: 'read',
  readsData: true,
  input: z.object({ schedule_id: id.optional() }),
  async run({ schedule_id }, { call }) {
    if (schedule_id) {
      const { items } = await call(schedules.history, { id: schedule_id, limit: LISTED_FIRINGS });
      return { ...described(await call(schedules.get, { id: schedule_id })), firings: items };
    }
    const { items } = await call(schedules.list, { limit: 500 });
    const tasks = await call(operations['saved-tasks'].list, {});
    return {
      schedules: items.map(described),
      savedTasks: tasks.items.map(({ id, name, workspaceId }) => ({ id, name, workspaceId })),
    };
  },
});

const saveSchedule = defineTool({
  name: 'save_schedule',
  title: 'Create or change a schedule',
  description:
    'Schedules a notebook, published dashboard or saved task, or changes the given settings of a schedule. It then waits for the member to accept it on its page, which you cannot do: until then its SQL is read-only, it launches no run, and it tells only their Inbox. Say so, and tell them the next times.',
  effect: 'write',
  readsData: true,
  input: z.object({
    target_id: id.optional().describe('What a new schedule is to run'),
    schedule_id: id.optional().describe('The schedule to change'),
    ...settings,
    // Not nullable, since a model that writes null means to leave them as they are.
    query: name.optional().describe('The cell or widget to report on'),
    webhook: name.optional().describe("The name of a webhook of the member's"),
  }),
  async run({ target_id, schedule_id, ...given }, { call, link }) {
    async function save(): Promise<Schedule> {
      if (schedule_id && !target_id) return call(schedules.update, { id: schedule_id, ...given });
      if (schedule_id || !target_id || !given.cron)
        throw new AetherError('invalid_input', 'Give either schedule_id, or target_id and cron.');
      const { type } = await call(operations.resources.get, { id: target_id });
      const field = type === 'task' || type === 'dashboard' ? `${type}Id` : 'notebookId';
      return call(schedules.create, { [field]: target_id, ...given, cron: given.cron });
    }
    const schedule = await save();
    const { cron, timezone, name } = schedule;
    link({ id: schedule.id, type: 'schedule', name });
    return { ...described(schedule), next: (await call(schedules.preview, { cron, timezone })).next };
  },
});

const controlSchedule = defineTool({
  name: 'control_schedule',
  title: 'Pause, resume, run or delete a schedule',
  description:
    '`run` fires it now with read-only SQL and answers at once: see how it ended with read_schedules. `stop` ends the firing under way. After `resume` it waits for the member to accept it, as after save_schedule.',
  effect: 'destroy',
  readsData: true,
  input: z.object({ schedule_id: id, action: z.enum(['pause', 'resume', 'run', 'stop', 'delete']) }),
  async run({ schedule_id, action }, { call, approve, link }) {
    const target = { id: schedule_id };
    const { name } = await call(schedules.get, target);
    if (action === 'delete' || action === 'stop') {
      const approved = await approve({
        summary: `${action === 'stop' ? 'Stop' : 'Delete'} the schedule “${name}”`,
      });
      return approved(schedules[action], target);
    }
    link({ ...target, type: 'schedule', name });
    return action === 'run' ? call(schedules.run, target) : described(await call(schedules[action], target));
  },
});

export const SCHEDULE_TOOLS: Tool[] = [readSchedules, saveSchedule, controlSchedule];
