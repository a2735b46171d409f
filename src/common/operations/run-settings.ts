// What a workspace says about its runs.
import * as z from 'zod';
import { noun } from './contract.ts';
import { done, idOf, listOf, noInput, person } from './fields.ts';
import { hasNoNul, timeLimitSeconds } from './run-controls.ts';

const workspace = z.object({ id: idOf('workspace') });

const limitsOfWorkspace = z.object({
  maxRuns: z.int().nullable(),
  timeLimitSeconds: z.int().nullable(),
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
      timeLimitSeconds: timeLimitSeconds.nullable().optional().describe('Of runs launched without their own'),
      warnPercent: z.int().min(1).max(100).optional().describe('The share of the budget at which to warn'),
      resetSpent: z.boolean().optional().describe('Count from zero again'),
    }),
    output: limitsOfWorkspace,
  },
});

const variableName = z
  .string()
  .max(200)
  .regex(/^[A-Za-z_]\w*$/, 'must be letters, digits and underscores, and not start with a digit')
  .refine((name) => name !== 'HOME' && !name.startsWith('AETHER_'), 'HOME and AETHER_* are set by Aether');

const variable = z.object({
  name: z.string(),
  secret: z.boolean(),
  value: z.string().nullable().describe('Null for a secret'),
});
export type Variable = z.infer<typeof variable>;

const variables = noun('variables', {
  list: {
    route: 'GET /workspaces/{id}/variables',
    summary: "List the variables that a workspace's runs get. A secret's value is never shown",
    input: workspace,
    output: listOf(variable),
    cli: { columns: ['name', 'secret', 'value'] },
  },
  set: {
    route: 'PUT /workspaces/{id}/variables/{name}',
    summary: 'Set a variable or a secret, for runs that start from now on',
    input: workspace.extend({
      name: variableName,
      value: z.string().max(32_000).refine(hasNoNul, 'must not hold a NUL character'),
      secret: z.boolean().optional().describe('Never show it again. As it was unless given'),
    }),
    output: variable,
    cli: false,
  },
  remove: {
    route: 'DELETE /workspaces/{id}/variables/{name}',
    summary: 'Remove a variable or a secret',
    input: workspace.extend({ name: variableName }),
    output: done,
  },
});

const script = z.object({ script: z.string() });

const setup = noun('setup', {
  get: {
    route: 'GET /workspaces/{id}/setup',
    summary: "Show the script that runs in each run's checkout before its agent",
    input: workspace,
    output: script,
  },
  set: {
    route: 'PUT /workspaces/{id}/setup',
    summary: 'Set the script; an empty one removes it',
    input: workspace.extend({
      script: z.string().max(100_000).refine(hasNoNul, 'must not hold a NUL character'),
    }),
    output: script,
    cli: { args: ['script'] },
  },
});

const teammate = z.object({ memberId: idOf('member') });
const STEERER_COLUMNS = { columns: ['name', 'email'] };

const steering = noun('steering', {
  list: {
    route: 'GET /steering',
    summary: 'List the teammates who may steer all your runs',
    input: noInput,
    output: listOf(person),
    cli: STEERER_COLUMNS,
  },
  allow: {
    route: 'POST /steering/allow',
    summary:
      'Let a teammate steer every run of yours that they may view, and so read your home, with its keys and sign-ins',
    input: teammate,
    output: listOf(person),
    cli: false,
  },
  revoke: {
    route: 'POST /steering/revoke',
    summary: 'Take that back, on open terminals too. What you granted on single runs stays',
    input: teammate,
    output: listOf(person),
    cli: { args: ['memberId'], ...STEERER_COLUMNS },
  },
});

export const runSettingOperations = { limits, variables, setup, steering };
