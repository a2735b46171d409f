// The tools of a coding agent that carries out an approved graph in a checkout of its own.
import * as z from 'zod';
import { id } from '../../common/operations/fields.ts';
import type { Report } from '../../common/operations/implementations.ts';
import { operations } from '../../common/operations/index.ts';
import { defineTool } from './define.ts';
import { missionOf } from './missions.ts';
import type { Tool } from './tool.ts';

const common = z.object({
  document_id: id,
  idempotency_key: z
    .string()
    .describe('New for each call, and the same when you repeat one whose answer you missed'),
});

const task_id = z.string();

interface Step<Shape extends z.ZodRawShape> {
  title: string;
  description: string;
  fields: Shape;
  report(input: z.output<z.ZodObject<Shape>>): Report;
}

function reporting<Shape extends z.ZodRawShape>(
  name: Report['action'],
  { fields, report, ...described }: Step<Shape>,
): Tool {
  return defineTool({
    name,
    ...described,
    effect: 'write',
    losesNothing: true,
    input: (common as z.ZodObject).extend(fields),
    async run(input, { call }) {
      const { document_id, idempotency_key: idempotencyKey } = input as z.output<typeof common>;
      const { id: missionId } = await missionOf(call, document_id);
      const made = report(input as z.output<z.ZodObject<Shape>>);
      const { state, tasks } = await call(operations.implementations.report, {
        id: missionId,
        report: made,
        idempotencyKey,
      });
      return { state, tasks: tasks.map((task) => ({ id: task.id, state: task.state })) };
    },
  });
}

export const IMPLEMENTING_TOOLS: Tool[] = [
  reporting('start_implementation', {
    title: 'Claim an approved graph',
    description:
      'Claims a graph that a person has approved for an outside agent, and locks its document. Only you can then report on it. Give the revisions from read_implementation.',
    fields: { graph_revision: z.int(), plan_revision: z.string() },
    report: (input) => ({
      action: 'start_implementation',
      graphRevision: input.graph_revision,
      planRevision: input.plan_revision,
    }),
  }),
  reporting('start_task', {
    title: 'Start a task',
    description:
      'Says that you begin a task whose dependencies are complete, or go on with one that was blocked.',
    fields: { task_id },
    report: (input) => ({ action: 'start_task', taskId: input.task_id }),
  }),
  reporting('block_task', {
    title: 'Report a blocked task',
    description: 'Says that a started task cannot go on, and what it needs. The approver is told.',
    fields: { task_id, reason: z.string() },
    report: (input) => ({ action: 'block_task', taskId: input.task_id, text: input.reason }),
  }),
  reporting('report_pr', {
    title: 'Report a pull request',
    description: "Records the address of the pull request that holds a started task's work.",
    fields: { task_id, url: z.string() },
    report: (input) => ({ action: 'report_pr', taskId: input.task_id, url: input.url }),
  }),
  reporting('complete_task', {
    title: 'Report a finished task',
    description: 'Says that a started task meets its criteria, with what you did and how you checked it.',
    fields: { task_id, summary: z.string() },
    report: (input) => ({ action: 'complete_task', taskId: input.task_id, text: input.summary }),
  }),
  reporting('report_verification', {
    title: 'Report the verification',
    description:
      'Once every task is complete, says whether the whole passed, with what you ran. A pass ends the work and unlocks the document. A failure reopens the tasks that you name.',
    fields: { passed: z.boolean(), summary: z.string(), failed_task_ids: z.array(z.string()).default([]) },
    report: (input) => ({
      action: 'report_verification',
      passed: input.passed,
      text: input.summary,
      failedTasks: input.failed_task_ids,
    }),
  }),
  reporting('request_revision', {
    title: 'Ask for a revision',
    description:
      'Gives up your claim because the plan itself must change, and says why. The document is unlocked, and must be approved again.',
    fields: { reason: z.string() },
    report: (input) => ({ action: 'request_revision', text: input.reason }),
  }),
];
