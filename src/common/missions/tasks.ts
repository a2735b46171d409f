import * as z from 'zod';
import { id, name } from '../operations/fields.ts';
import { MAX_TASKS } from './graph.ts';

export const taskId = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, 'must be up to 64 letters, digits, dots, dashes and underscores');

const path = z
  .string()
  .trim()
  .min(1)
  .max(500)
  .refine((text) => !/^\/|(^|\/)\.\.(\/|$)|\p{Cc}/u.test(text), "must be a path from the repository's top");

/** This is stored, so a field added later needs a default. */
export const task = z.strictObject({
  id: taskId,
  title: name,
  goal: z.string().trim().min(1, 'must not be empty').max(20_000),
  context: z.string().trim().max(20_000).default('').describe('What its agent should know'),
  acceptance: z
    .array(z.string().trim().min(1).max(2000))
    .max(50)
    .default([])
    .describe('What must hold when it is done'),
  paths: z.array(path).max(100).default([]).describe('Files, folders or globs that it is expected to change'),
  dependsOn: z.array(taskId).max(MAX_TASKS).default([]),
  blocks: z.array(id).max(200).default([]).describe("Ids of the document's blocks that it comes from"),
  decisions: z.array(id).max(200).default([]).describe('Ids of the decisions that it carries out'),
});
export type Task = z.output<typeof task>;

export const tasks = z.array(task).max(MAX_TASKS);
