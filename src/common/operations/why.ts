import * as z from 'zod';
import { id, idOf, person, timestamp } from './fields.ts';

const named = z.object({ id, name: z.string() });

const origin = z.object({
  exact: z
    .boolean()
    .describe('Whether this is the very commit that was verified. If not, only its trailers say so'),
  mission: named,
  task: z.object({ id: z.string(), title: z.string(), goal: z.string(), acceptance: z.array(z.string()) }),
  run: named.nullable(),
  summary: z.string().nullable().describe("The agent's own account"),
  approvedBy: person,
  approvedAt: timestamp,
  verify: z.string().nullable().describe('The command that it passed'),
  deliveredBy: person.nullable(),
  deliveredAt: timestamp.nullable(),
  plan: z
    .object({
      document: named,
      passages: z.array(z.object({ blockId: id, markdown: z.string() })),
      decisions: z.array(
        z.object({ id, subject: z.string(), answer: z.string(), decidedBy: person, decidedAt: timestamp }),
      ),
      evidence: z.array(
        z.object({ id, title: z.string(), sql: z.string(), resultId: id, notebook: named.nullable() }),
      ),
    })
    .nullable()
    .describe('As it was approved. Null if there is none, or you may not view the document'),
});
export type Origin = z.infer<typeof origin>;

const why = z.object({
  commit: z.object({ id: z.string(), subject: z.string(), author: z.string(), committedAt: timestamp }),
  line: z.object({ path: z.string(), number: z.int(), text: z.string() }).nullable(),
  origins: z.array(origin).describe('One, or several for a commit that squashed some'),
  hidden: z.int().describe('How many more it names, in missions that you may not view or that are gone'),
  run: named.nullable().describe('For a commit that a run made outside any mission'),
});
export type Why = z.infer<typeof why>;

export const whyVerbs = {
  why: {
    route: 'GET /workspaces/{id}/why',
    summary:
      'Trace a commit or a line to its task, run, approver, plan, decisions and evidence, as far as you may see them',
    input: z.object({
      id: idOf('workspace'),
      at: z.string().trim().min(1).max(4200).describe("A commit's id, a branch, or FILE:LINE"),
      branch: z.string().min(1).max(255).optional().describe('For a line; the base branch unless given'),
    }),
    output: why,
    cli: false,
  },
} as const;
