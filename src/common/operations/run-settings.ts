// What a workspace says about its runs.
import * as z from 'zod';
import { noun } from './contract.ts';
import { idOf } from './fields.ts';

const workspace = z.object({ id: idOf('workspace') });

const limitsOfWorkspace = z.object({
  maxRuns: z.int().nullable(),
  budget: z.number().nullable(),
  warnPercent: z.int(),
  spent: z.number().describe('Dollars that agents have reported, since the count was last reset'),
  budgetState: z.enum(['open', 'warning', 'spent']),
  unmeteredRuns: z.int().describe('Runs that started and reported no cost. They never count'),
  working: z.int().describe('Runs that have a sandbox'),
  queued: z.int(),
});
export type RunLimits = z.infer<typeof limitsOfWorkspace>;

const limits = noun('limits', {
  get: {
    route: 'GET /workspaces/{id}/limits',
    summary: "Show the limits on a workspace's runs, and how much of them is used",
    input: workspace,
    output: limitsOfWorkspace,
  },
  set: {
    route: 'PATCH /workspaces/{id}/limits',
    summary: "Change the limits on a workspace's runs; null removes one",
    input: workspace.extend({
      maxRuns: z
        .int()
        .min(1)
        .max(1000)
        .nullable()
        .optional()
        .describe('How many work at once. The rest queue'),
      budget: z.number().min(0).max(1e7).nullable().optional().describe('Dollars, after which no run starts'),
      warnPercent: z.int().min(1).max(100).optional().describe('The share of the budget at which to warn'),
      resetSpent: z.boolean().optional().describe('Count from zero again'),
    }),
    output: limitsOfWorkspace,
  },
});

export const runSettingOperations = { limits };
