import * as z from 'zod';
import { PROFILE_NAMES } from '../agents/profiles.ts';
import { RUN_MODES } from '../runs/states.ts';
import { noun, type OperationSpec } from './contract.ts';
import { done, id, idOf, listOf, noInput, person, timestamp } from './fields.ts';

const profile = z.enum(PROFILE_NAMES).describe('A built-in agent');
const modes = z.array(z.enum(RUN_MODES)).describe('The modes in which it would start');

const readiness = z.object({
  id,
  name: z.string(),
  profile: profile.nullable(),
  installed: z.boolean().describe("Whether its program is in your home, or on the sandbox's PATH"),
  version: z.string().nullable().describe('Known if npm installed it in your home'),
  loginFound: z.boolean().nullable().describe('Null for an unknown program'),
  modes,
  lenders: z.array(person.extend({ modes })).describe('The members on whose login it would start'),
});
export type Readiness = z.infer<typeof readiness>;

const installation = z.object({
  profile,
  state: z.enum(['none', 'running', 'done', 'failed']),
  isUpdate: z.boolean().describe('Whether a launch started it'),
  startedAt: timestamp.nullable(),
  output: z.string(),
  problem: z.string().nullable(),
});
export type Installation = z.infer<typeof installation>;

export const agentSetupVerbs = {
  check: {
    route: 'GET /agent-checks',
    summary: 'Look in a sandbox of yours for the program and the login of each agent that you may use',
    input: z.object({ workspaceId: idOf('workspace').optional().describe("Look in this workspace's image") }),
    output: listOf(readiness),
    cli: { columns: ['name', 'installed', 'version', 'loginFound', 'modes'] },
  },
  install: {
    route: 'POST /agent-installations',
    summary: 'Start installing a built-in agent in your home, or updating it',
    input: z.object({
      profile,
      enhanced: z.boolean().default(false).describe('Also install the adapter that enhanced mode needs'),
    }),
    output: installation,
    cli: false,
  },
  installation: {
    route: 'GET /agent-installations',
    summary: 'Show your latest install or update of a built-in agent, with its output',
    input: z.object({ profile }),
    output: installation,
    cli: { args: ['profile'] },
  },
} as const satisfies Record<string, OperationSpec>;

const loan = z.object({ id, profile, lender: person, borrower: person, createdAt: timestamp });
export type Loan = z.infer<typeof loan>;

export const logins = noun('logins', {
  lend: {
    route: 'POST /lent-logins',
    summary: "Let a member's runs use your login to one agent",
    input: z.object({ profile, memberId: idOf('member') }),
    output: loan,
    cli: { args: ['profile', 'memberId'] },
  },
  list: {
    route: 'GET /lent-logins',
    summary: 'List the logins that you have lent, and those lent to you',
    input: noInput,
    output: listOf(loan),
    cli: { columns: ['id', 'profile', 'lender', 'borrower', 'createdAt'] },
  },
  revoke: {
    route: 'DELETE /lent-logins/{id}',
    summary: 'End a loan, as its lender or its borrower. The runs that use it are stopped and published',
    input: z.object({ id: id.describe("The loan's id") }),
    output: done,
  },
});
