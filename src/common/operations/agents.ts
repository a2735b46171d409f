import * as z from 'zod';
import { PROFILE_NAMES } from '../agents/profiles.ts';
import { agentSetupVerbs, logins } from './agent-setup.ts';
import { noun } from './contract.ts';
import { idOf, name, pageFields, pageOf } from './fields.ts';
import { resource } from './resources.ts';
import { hasNoNul } from './run-controls.ts';

const command = z
  .array(z.string().max(32_000).refine(hasNoNul, 'must not hold a NUL character'))
  .min(1, 'must name a program')
  .max(200)
  .refine(([program]) => program?.trim() !== '', 'must start with a program')
  .refine(([program]) => !program?.includes('{task}'), 'must start with a program, not with the task');

const PLACEHOLDERS = '`{task}` stands for the task, and `{taskFile}` for a file that holds it';
const headless = command.describe(`The program and arguments of a run that nobody attends; ${PLACEHOLDERS}`);
const interactive = command.describe(`The program and arguments of a run that you type in; ${PLACEHOLDERS}`);
const enhanced = command.describe('The program and arguments that speak the Agent Client Protocol');
const description = z.string().trim().max(500);
const profile = z
  .enum(PROFILE_NAMES)
  .describe(
    'The known program that it runs, which says how to read its output, and what `{resume}` and `{hooks}` are',
  );

const agent = resource.extend({
  description: z.string(),
  headless: z.array(z.string()).nullable(),
  interactive: z.array(z.string()).nullable(),
  enhanced: z.array(z.string()).nullable(),
  profile: profile.nullable(),
  builtIn: z.boolean(),
  changed: z.boolean().describe('Whether it is a built-in one that differs from its defaults'),
});
export type Agent = z.infer<typeof agent>;

const target = z.object({ id: idOf('agent') });

const agents = noun('agents', {
  ...agentSetupVerbs,
  create: {
    route: 'POST /agents',
    summary: 'Define an agent by its command line, for one mode or more',
    input: z.object({
      name,
      description: description.default(''),
      headless: headless.optional(),
      interactive: interactive.optional(),
      enhanced: enhanced.optional(),
      profile: profile.optional(),
    }),
    output: agent,
    cli: { args: ['name'] },
  },
  list: {
    route: 'GET /agents',
    summary: "List the agents that you may view: members' own, then the built-in ones",
    input: z.object(pageFields),
    output: pageOf(agent),
    cli: { columns: ['id', 'name', 'owner', 'description'] },
  },
  get: {
    route: 'GET /agents/{id}',
    summary: 'Show an agent',
    input: target,
    output: agent,
  },
  update: {
    route: 'PATCH /agents/{id}',
    summary: 'Change an agent for later runs; null removes a mode',
    input: target.extend({
      description: description.optional(),
      headless: headless.nullable().optional(),
      interactive: interactive.nullable().optional(),
      enhanced: enhanced.nullable().optional(),
      profile: profile.nullable().optional(),
    }),
    output: agent,
  },
  reset: {
    route: 'POST /agents/{id}/reset',
    summary: 'Give a built-in agent its default commands again',
    input: target,
    output: agent,
  },
});

export const agentOperations = { agents, logins };
