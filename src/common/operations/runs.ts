import * as z from 'zod';
import { diff, diffStats } from '../runs/diff.ts';
import { ATTENTION_CAUSES, RUN_MODES, RUN_STATES } from '../runs/states.ts';
import { noun } from './contract.ts';
import { id, idOf, pageFields, pageOf, timestamp } from './fields.ts';
import { resource } from './resources.ts';
import { changeVerbs } from './run-changes.ts';
import { idempotencyKey, messageVerbs, prompt } from './run-controls.ts';
import { transcriptVerbs } from './run-transcripts.ts';

export const MAX_TASK_LENGTH = 500_000;

/** A run's `name` is its title: the first line of its task. */
export const runSummary = resource.extend({
  workspace: z.object({ id, name: z.string() }),
  agent: z.object({ id, name: z.string() }).describe('As it was named at launch'),
  mode: z.enum(RUN_MODES),
  state: z.enum(RUN_STATES),
  attempt: z.int().describe('Counts from 1, and grows each time that it is reopened'),
  queuePlace: z.int().nullable().describe('While it is queued: 1 is next'),
  paused: z.boolean(),
  attention: z
    .enum(ATTENTION_CAUSES)
    .nullable()
    .describe('Why it needs a person; `problem` says it in words'),
  summary: z.string().nullable().describe("The agent's own account of its work"),
  cost: z.number().nullable().describe('Dollars, as the agent reported them. Null is unmetered'),
  ending: z.boolean().describe('Whether it is being stopped and published right now'),
  problem: z
    .object({ message: z.string(), remedy: z.string().nullable() })
    .nullable()
    .describe('Why it failed, was interrupted or needs attention'),
  branch: z.string(),
  baseBranch: z.string(),
  baseCommit: z.string(),
  commit: z.string().nullable().describe('What was published to the branch; null until then'),
  stats: diffStats.nullable().describe('Of what was published'),
  unpublished: z.boolean().describe('Whether publishing failed. The checkout is kept; closing tries again'),
  exitCode: z.int().nullable().describe('If the agent exited by itself'),
  startedAt: timestamp.nullable(),
  endedAt: timestamp.nullable(),
});
export type RunSummary = z.infer<typeof runSummary>;

const run = runSummary.extend({
  task: z.string(),
  notices: z.array(z.string()).describe('What the checkout or the commit lacks, such as submodules'),
});
export type Run = z.infer<typeof run>;

const target = z.object({ id: idOf('run') });

const runs = noun('runs', {
  create: {
    route: 'POST /runs',
    summary: 'Launch an agent on a task, in a sandbox with its own checkout and branch',
    input: z.object({
      workspaceId: idOf('workspace'),
      agentId: idOf('agent'),
      task: prompt(MAX_TASK_LENGTH),
      mode: z.enum(RUN_MODES).optional().describe('Unless given, the first of these that the agent has'),
      base: z.string().min(1).max(255).optional().describe("A branch; the workspace's own unless given"),
      idempotencyKey: idempotencyKey
        .optional()
        .describe('Launching again with the same key answers with the same run'),
    }),
    output: run,
    maxBodyBytes: 4 * 1024 * 1024,
    cli: false,
  },
  list: {
    route: 'GET /runs',
    summary: 'List the runs that you may view, newest first',
    input: z.object({
      workspaceId: idOf('workspace').optional(),
      states: z.array(z.enum(RUN_STATES)).optional(),
      ...pageFields,
    }),
    output: pageOf(runSummary),
    cli: { columns: ['id', 'state', 'name', 'branch', 'owner', 'createdAt'] },
  },
  get: {
    route: 'GET /runs/{id}',
    summary: 'Show a run',
    input: target,
    output: run,
  },
  diff: {
    route: 'GET /runs/{id}/diff',
    summary: 'Show what a run has changed since its base, committed or not',
    input: target,
    output: diff,
  },
  logs: {
    route: 'GET /runs/{id}/logs',
    summary: "Download the recording of a run's terminal",
    input: target.extend({
      format: z.enum(['text', 'raw']).default('text').describe('`raw` keeps colours and cursor movement'),
    }),
    output: 'file',
  },
  ...messageVerbs,
  ...changeVerbs,
  ...transcriptVerbs,
  close: {
    route: 'POST /runs/{id}/close',
    summary: 'Stop the agent and publish its checkout to the branch. Answers once the run has ended',
    input: target,
    output: run,
  },
  kill: {
    route: 'POST /runs/{id}/kill',
    summary: 'Stop the sandbox at once and publish its checkout as unfinished. Answers once it has ended',
    input: target.extend({
      discard: z.boolean().optional().describe('Delete the checkout instead, as when it cannot be published'),
    }),
    output: run,
  },
});

export const runOperations = { runs };
