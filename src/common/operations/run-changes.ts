// Reviewing a run's changes, and merging them.
import * as z from 'zod';
import { diffStats } from '../runs/diff.ts';
import { MAX_COMMENT_LENGTH, MAX_COMMENTS, MAX_QUOTE_LENGTH } from '../runs/review.ts';
import { idOf } from './fields.ts';
import { hasNoNul, idempotencyKey, message, prompt } from './run-controls.ts';
import { commitId } from './workspaces.ts';

const line = z.int().min(1);
const NO_NUL = 'must not hold a NUL character';

const lineComment = z
  .object({
    path: z.string().min(1).max(4096).refine(hasNoNul, NO_NUL),
    line: line.describe('The first line that it is about'),
    endLine: line.optional(),
    side: z.enum(['new', 'old']).default('new').describe('`old` counts the lines of the file at the base'),
    quote: z
      .string()
      .max(MAX_QUOTE_LENGTH)
      .refine(hasNoNul, NO_NUL)
      .optional()
      .describe('Those lines, as you saw them'),
    text: prompt(MAX_COMMENT_LENGTH),
  })
  .refine(({ line, endLine = line }) => endLine >= line, 'must not end before its first line');
export type LineComment = z.infer<typeof lineComment>;

const method = z.enum(['merge', 'squash']);
export type MergeMethod = z.infer<typeof method>;

const mergeability = z.object({
  state: z
    .enum(['unpublished', 'empty', 'clean', 'conflict', 'merged'])
    .describe('`unpublished` until the run has ended and its work is on its branch'),
  branch: z.string().describe('What it would be merged into'),
  commit: z.string().nullable().describe("The run's commit that this is about"),
  behind: z.int().describe("How many of the branch's commits the run does not have"),
  inherited: z
    .int()
    .describe('How many commits the run started from that the branch lacks, and would gain too'),
  conflicts: z.array(z.string()).describe('The files that conflict, or that still hold conflict markers'),
  stats: diffStats.nullable().describe('What a clean merge would change on the branch'),
  mirrored: z
    .boolean()
    .describe('Whether the branch follows a remote, so that a merge makes a proposal branch'),
  proposal: z.string().nullable().describe('The proposal branch that an earlier merge made'),
});
export type Mergeability = z.infer<typeof mergeability>;

const merged = z.object({
  branch: z.string().describe('The branch that now has the work'),
  commit: z.string(),
  proposed: z.boolean().describe('Whether that is a proposal branch, in place of a mirrored base'),
});
export type Merged = z.infer<typeof merged>;

const target = z.object({ id: idOf('run') });
const once = idempotencyKey.optional().describe('Sending again with the same key sends nothing');

export const changeVerbs = {
  review: {
    route: 'POST /runs/{id}/review',
    summary: "Send comments on lines of a run's changes to its agent, as one message",
    input: target.extend({
      comments: z.array(lineComment).min(1).max(MAX_COMMENTS),
      summary: prompt(MAX_COMMENT_LENGTH).optional().describe('What goes before the comments'),
      idempotencyKey: once,
    }),
    output: message,
  },
  mergeability: {
    route: 'GET /runs/{id}/merge',
    summary: 'Show whether a run merges cleanly into its base branch',
    input: target,
    output: mergeability,
  },
  merge: {
    route: 'POST /runs/{id}/merge',
    summary: 'Merge a finished run into its base branch',
    input: target.extend({
      method: method.default('merge').describe("`squash` makes one commit, without the run's own"),
      message: prompt(20_000).optional().describe("The commit's message; from the run's title unless given"),
      commit: commitId.optional().describe("Refuse unless this is still the run's commit"),
    }),
    output: merged,
  },
  updateFromBase: {
    route: 'POST /runs/{id}/update-from-base',
    summary: 'Hand the newest commit of the base branch to the agent, and ask it to merge that',
    input: target,
    output: message,
  },
} as const;
