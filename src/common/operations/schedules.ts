import * as z from 'zod';
import { isTimeZone } from '../parameters/dates.ts';
import { parameterValues } from '../parameters/definition.ts';
import { CONDITIONS } from '../schedules/conditions.ts';
import { MAX_RECIPIENTS } from '../schedules/limits.ts';
import { noun } from './contract.ts';
import { delivery } from './delivery.ts';
import { done, failure, id, idOf, name, pageFields, pageOf, timestamp } from './fields.ts';
import { resource } from './resources.ts';
import { partChange } from './versions.ts';

const cron = z
  .string()
  .trim()
  .max(200)
  .describe(
    'Minute, hour, day, month and weekday, such as `0 9 * * 1-5`. A sixth field, first, is the second',
  );

const timezone = z
  .string()
  .max(100)
  .refine(isTimeZone, 'must be a time zone, such as Europe/London')
  .describe('Whose clock the times are on, such as Europe/London');

/** Empty text means none too, since a command line has no null. */
const nameOrNone = z.string().max(200).nullable();

const settings = z.object({
  name,
  cron,
  timezone,
  params: parameterValues.describe("Values in place of the notebook's or dashboard's own, by name"),
  notify: z
    .enum(CONDITIONS)
    .describe('When to tell: `rows` is when the query returns any, or the firing fails'),
  query: nameOrNone.describe(
    "The cell or widget to report on, by name or id. Else a notebook's last query, or every widget",
  ),
  inbox: z.boolean().describe('Whether to tell you in your Inbox'),
  emails: z
    .array(z.email().max(254))
    .max(MAX_RECIPIENTS)
    .describe('Who is mailed a summary, with the rows as CSV'),
  webhook: nameOrNone.describe('A webhook of yours to post to, by name or id; empty for none'),
});
export type ScheduleSettings = z.output<typeof settings>;

const status = z.enum(['running', 'succeeded', 'failed']);

const firingStep = z.object({
  id: id.describe("The cell's or widget's id"),
  label: z.string(),
  rowCount: z.int().nullable().describe('Null unless it gave a table'),
  command: z.string().nullable().describe('What a statement that returns no rows did'),
  resultId: id.nullable().describe('Null if it gave no table, or its result is no longer kept'),
  error: failure.nullable(),
});
export type FiringStep = z.output<typeof firingStep>;

const firingSummary = z.object({
  id,
  status,
  dueAt: timestamp.nullable().describe('The time that it stands for; null if it was started by hand'),
  startedAt: timestamp,
  durationMs: z.int().nullable(),
  readOnly: z.boolean().describe('Whether its SQL was kept from writing, since an agent had set it off'),
  skipped: z.int().describe('How many later times passed unused while it ran'),
  error: failure.nullable(),
  runId: id.nullable().describe('The run that it launched'),
});
export type FiringSummary = z.output<typeof firingSummary>;

const firing = firingSummary.extend({ steps: z.array(firingStep), deliveries: z.array(delivery) });
export type Firing = z.output<typeof firing>;

const schedule = resource.extend({
  ...settings.shape,
  target: z.object({
    id,
    type: z.enum(['notebook', 'dashboard', 'task']),
    name: z.string().nullable().describe('Null if it is gone, or you may not view it'),
  }),
  description: z.string().describe('Its times, in words'),
  paused: z.boolean(),
  problem: failure.nullable().describe('Why it has paused by itself'),
  nextAt: timestamp.nullable(),
  behind: z
    .boolean()
    .describe('Whether there are edits by others, which it leaves out until you accept them'),
  proposedBy: z
    .string()
    .nullable()
    .describe(
      'The agent that made or changed it. Until you accept that, it only reads, launches nothing, and tells only your Inbox',
    ),
  last: firingSummary.nullable(),
});
export type Schedule = z.output<typeof schedule>;

const review = z.object({
  fingerprint: z.string().describe('Stands for all that you would accept'),
  changes: z.array(partChange).describe("Others' edits; or all that it runs, if an agent proposed it"),
});
export type ScheduleReview = z.output<typeof review>;

const target = z.object({ id: idOf('schedule') });

const schedules = noun('schedules', {
  create: {
    route: 'POST /schedules',
    summary: 'Run a notebook, dashboard or saved task at set times, as you',
    input: z.object({
      notebookId: idOf('notebook').optional(),
      dashboardId: idOf('dashboard').optional(),
      taskId: idOf('task').optional(),
      ...settings.partial().shape,
      name: name.optional().describe('That of what it runs, unless given'),
      cron,
      timezone: timezone.default('UTC'),
    }),
    output: schedule,
    cli: false,
  },
  list: {
    route: 'GET /schedules',
    summary: 'List your schedules',
    input: z.object({
      targetId: idOf('resource').optional().describe('Only those that run this'),
      ...pageFields,
    }),
    output: pageOf(schedule),
  },
  get: { route: 'GET /schedules/{id}', summary: 'Show a schedule', input: target, output: schedule },
  update: {
    route: 'PATCH /schedules/{id}',
    summary: 'Change the given settings of a schedule',
    input: target.extend(settings.partial().shape),
    output: schedule,
  },
  delete: {
    route: 'DELETE /schedules/{id}',
    summary: 'Stop a schedule, and move it to the trash with its history',
    input: target,
    output: done,
  },
  preview: {
    route: 'POST /schedules/preview',
    summary: 'Say in words what a cron expression means, and when it would fire next',
    input: z.object({ cron, timezone: timezone.default('UTC') }),
    output: z.object({ description: z.string(), next: z.array(timestamp) }),
    cli: { args: ['cron'] },
  },
  pause: {
    route: 'POST /schedules/{id}/pause',
    summary: 'Keep a schedule from firing. A firing under way goes on',
    input: target,
    output: schedule,
  },
  resume: {
    route: 'POST /schedules/{id}/resume',
    summary: 'Let a paused schedule fire again, from its next time',
    input: target,
    output: schedule,
  },
  run: {
    route: 'POST /schedules/{id}/run',
    summary: 'Fire a schedule now, even a paused one. Answers once it has started',
    input: target,
    output: firingSummary,
  },
  stop: {
    route: 'POST /schedules/{id}/stop',
    summary: 'Stop the firing that is under way',
    input: target,
    output: done,
  },
  history: {
    route: 'GET /schedules/{id}/firings',
    summary: "List a schedule's firings with their results, newest first",
    input: target.extend({ ...pageFields, limit: pageFields.limit.unwrap().default(25) }),
    output: pageOf(firing),
  },
  review: {
    route: 'GET /schedules/{id}/review',
    summary: 'Show what waits for your acceptance',
    input: target,
    output: review,
    cli: false,
  },
  accept: {
    route: 'POST /schedules/{id}/accept',
    summary: "Accept others' edits, or what an agent proposed, to run with your rights",
    input: target.extend({
      fingerprint: z.string().max(100).describe("The review's. It is refused if anything has changed since"),
    }),
    output: schedule,
    cli: { args: ['fingerprint'] },
  },
});

export const scheduleOperations = { schedules };
