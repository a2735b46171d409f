// A mission whose work an outside agent does, in a checkout of its own. All that it says is only a report.
import * as z from 'zod';
import { MISSION_STATES, TASK_STATES } from '../missions/states.ts';
import { task, taskId } from '../missions/tasks.ts';
import { noun } from './contract.ts';
import { id, idOf, person, timestamp } from './fields.ts';

const text = z.string().trim().min(1, 'must not be empty').max(10_000);

const report = z.discriminatedUnion('action', [
  z.strictObject({
    action: z.literal('start_implementation'),
    graphRevision: z.int().describe('As you read it'),
    planRevision: z.string().max(64).describe('As you read it'),
  }),
  z.strictObject({ action: z.literal('start_task'), taskId }),
  z.strictObject({ action: z.literal('block_task'), taskId, text }),
  z.strictObject({ action: z.literal('report_pr'), taskId, url: z.url({ protocol: /^https?$/ }).max(2000) }),
  z.strictObject({ action: z.literal('complete_task'), taskId, text }),
  z.strictObject({
    action: z.literal('report_verification'),
    passed: z.boolean(),
    text,
    failedTasks: z.array(taskId).max(200).default([]).describe('The tasks to work on again'),
  }),
  z.strictObject({ action: z.literal('request_revision'), text }),
]);
export type Report = z.output<typeof report>;

const implementation = z.object({
  missionId: id,
  state: z.enum(MISSION_STATES).describe('It can be claimed while it is `approved`'),
  graphRevision: z.int(),
  planRevision: z.string().nullable().describe('The one that was approved'),
  verify: z.string(),
  approvedBy: person.nullable(),
  claimedBy: person.nullable(),
  tasks: z.array(task.extend({ state: z.enum(TASK_STATES).nullable() })),
  reports: z
    .array(z.object({ id, version: z.int(), by: person, via: z.string().nullable(), at: timestamp, report }))
    .describe('Oldest first. Aether has checked none of them'),
});
export type Implementation = z.infer<typeof implementation>;

const target = z.object({ id: idOf('mission') });

const implementations = noun('implementations', {
  get: {
    route: 'GET /missions/{id}/implementation',
    summary: "Show a mission's graph as an outside agent needs it, with all that has been reported",
    input: target,
    output: implementation,
  },
  report: {
    route: 'POST /missions/{id}/implementation/reports',
    summary:
      'Claim a graph that was approved for an outside agent, or as its claimant report a step, in order',
    input: target.extend({
      report,
      idempotencyKey: z
        .string()
        .min(1)
        .max(200)
        .describe('Sending the same again with this key changes nothing'),
    }),
    output: implementation,
  },
});

export const implementationOperations = { implementations };
