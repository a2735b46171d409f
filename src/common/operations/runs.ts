import * as z from 'zod';
import { isFilePath } from '../repositories/refs.ts';
import { diff, diffStats } from '../runs/diff.ts';
import { ATTENTION_CAUSES, LAUNCH_STEPS, QUEUE_HOLDS, RUN_MODES, RUN_STATES } from '../runs/states.ts';
import { noun } from './contract.ts';
import { id, idOf, pageFields, pageOf, person, timestamp } from './fields.ts';
import { resource } from './resources.ts';
import { changeVerbs } from './run-changes.ts';
import { idempotencyKey, messageVerbs, prompt, timeLimitSeconds } from './run-controls.ts';
import { transcriptVerbs } from './run-transcripts.ts';

export const MAX_TASK_LENGTH = 500_000;

/** A run's `name` is its title: the first line of its task. */
export const runSummary = resource.extend({
  workspace: z.object({ id, name: z.string() }),
  agent: z.object({ id, name: z.string() }).describe('As it was named at launch'),
  mode: z.enum(RUN_MODES),
  role: z
    .enum(['part', 'check'])
    .nullable()
    .describe(
      'Set if a mission launched it. It is then not merged, updated or handed over by itself, and a `check` is not steered',
    ),
  state: z.enum(RUN_STATES),
  attempt: z.int().describe('Counts from 1, and grows each time that it is reopened'),
  queuePlace: z.int().nullable().describe('While it is queued: 1 is next in its workspace'),
  step: z
    .object({ name: z.enum(LAUNCH_STEPS), detail: z.string().nullable() })
    .nullable()
    .describe('How far its latest launch has come, or came before it failed'),
  paused: z.boolean(),
  archived: z.boolean(),
  timeLimitSeconds: z.int().nullable(),
  deadline: timestamp.nullable().describe('When its time is up; null unless that clock is running'),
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
  heldBy: z.enum(QUEUE_HOLDS).nullable().describe('While it is queued: which limit it waits for'),
  mission: z.object({ id, name: z.string() }).nullable().describe('That launched it, if you may view it'),
  offeredTo: person.nullable().describe('Who is asked to take it over'),
  setup: z
    .object({ output: z.string(), skippedLines: z.int() })
    .nullable()
    .describe("The last lines that the workspace's set-up script printed; null if none ran"),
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
      lenderId: idOf('member')
        .optional()
        .describe('A member who has lent you their login to this agent; your own unless given'),
      mode: z.enum(RUN_MODES).optional().describe('Unless given, the first of these that the agent has'),
      base: z.string().min(1).max(255).optional().describe("A branch; the workspace's own unless given"),
      timeLimitSeconds: timeLimitSeconds
        .optional()
        .describe("When to stop and publish it; the workspace's unless given"),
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
      archived: z.boolean().default(false).describe('List the archived ones instead'),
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
    input: target.extend({
      paths: z
        .array(z.string().max(4096).refine(isFilePath, 'must be a path inside the repository'))
        .max(20)
        .optional()
        .describe('Only these files or folders, as when the whole diff is past its limits'),
    }),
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
  pause: {
    route: 'POST /runs/{id}/pause',
    summary: "Freeze a run's programs where they are. Its time limit stands still too",
    input: target,
    output: run,
  },
  resume: {
    route: 'POST /runs/{id}/resume',
    summary: 'Let a paused run go on',
    input: target,
    output: run,
  },
  reopen: {
    route: 'POST /runs/{id}/reopen',
    summary: "Start a finished or interrupted run's agent again, from its branch",
    input: target,
    output: run,
  },
  abandon: {
    route: 'POST /runs/{id}/abandon',
    summary: 'Mark a finished run as not to be merged. Its branch stays',
    input: target,
    output: run,
  },
  archive: {
    route: 'POST /runs/{id}/archive',
    summary: 'Take a finished run off the lists. Its branch and logs stay',
    input: target,
    output: run,
  },
  unarchive: {
    route: 'POST /runs/{id}/unarchive',
    summary: 'Put an archived run back on the lists',
    input: target,
    output: run,
  },
  handOver: {
    route: 'POST /runs/{id}/hand-over',
    summary: 'Ask a member to take a run over. Nothing changes until they accept',
    input: target.extend({ memberId: idOf('member') }),
    output: run,
    cli: { args: ['memberId'] },
  },
  accept: {
    route: 'POST /runs/{id}/accept',
    summary:
      'Take over a run that you were offered. It is published, and starts again as yours, with your home',
    input: target,
    output: run,
  },
  decline: {
    route: 'POST /runs/{id}/decline',
    summary: 'Turn down, or withdraw, the offer of a run',
    input: target,
    output: run,
  },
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
