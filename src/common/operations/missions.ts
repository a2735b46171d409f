import * as z from 'zod';
import { MISSION_STATES, TASK_STATES } from '../missions/states.ts';
import { task, taskId, tasks } from '../missions/tasks.ts';
import { COMMIT_PATTERN, isFilePath } from '../repositories/refs.ts';
import { diff, diffStats } from '../runs/diff.ts';
import { RUN_STATES } from '../runs/states.ts';
import { noun } from './contract.ts';
import { id, idOf, listOf, name, pageFields, pageOf, person, timestamp } from './fields.ts';
import { resource } from './resources.ts';
import { whyVerbs } from './why.ts';

const MAX_BODY_BYTES = 8 * 1024 ** 2;

const named = z.object({ id, name: z.string() });
const commit = z.string().regex(COMMIT_PATTERN, "must be a commit's whole id");

const settings = z.object({
  verify: z.string().trim().max(20_000).describe('The shell command that the combined work must pass'),
  verifyTimeoutSeconds: z.int().min(1).max(86_400).describe('1,800 unless given'),
  target: z
    .string()
    .min(1)
    .max(255)
    .nullable()
    .describe("The branch to deliver to; the workspace's base if null"),
  review: z.boolean().describe("Have a person accept each task's work, even after a clean exit"),
  maxParallel: z.int().min(1).max(100).describe('The most tasks at work at once; 8 unless given'),
});
export type MissionSettings = z.infer<typeof settings>;

const runBrief = z.object({ id, state: z.enum(RUN_STATES), problem: z.string().nullable() });

const submission = z.object({
  id,
  state: z.enum(['pending', 'accepted', 'rejected']),
  by: person,
  at: timestamp,
  runId: id.nullable().describe('Null for work that a person submitted'),
  baseCommit: z.string(),
  commit: z.string(),
  summary: z.string().nullable().describe("The agent's own account"),
  stats: diffStats,
  outsidePaths: z
    .array(z.string())
    .describe("Up to 100 files that it changed outside its task's expected paths"),
});

const missionTask = task.extend({
  state: z.enum(TASK_STATES).nullable().describe('Null until its graph has been started'),
  problem: z.string().nullable().describe('Why it failed'),
  note: z.string().nullable().describe('What it was last sent back with'),
  run: runBrief.nullable().describe('Its latest'),
  assignee: person.nullable().describe('Whose run does it, or who has taken it over'),
  branch: z.string().nullable().describe('Where a person who has taken it over starts from'),
  submissions: z.array(submission).describe('Oldest first'),
  effect: z
    .enum(['new', 'kept', 'affected', 'unfinished'])
    .nullable()
    .describe('While a started plan is revised: only `kept` work carries over'),
  missingLinks: z
    .array(z.string())
    .describe('Of a draft: its blocks and decisions that the document no longer has'),
});
export type MissionTask = z.infer<typeof missionTask>;

const candidate = z.object({
  id,
  commit: z.string(),
  onto: z.string().describe('Where the target stood when it was built'),
  stale: z.boolean().describe('Whether the target has moved since, so that it must be rebuilt'),
  stats: diffStats,
  commits: z.array(z.object({ commit: z.string(), taskId: z.string(), submissionId: id })),
  verification: z.object({
    state: z.enum(['running', 'passed', 'failed']),
    runId: id,
    command: z.string(),
    exitCode: z.int().nullable(),
    output: z.string().describe('Its end'),
    changedFiles: z.array(z.string()).describe('Tracked files that it changed, which fails it'),
    problem: z.string().nullable(),
  }),
});
export type Candidate = z.infer<typeof candidate>;

const need = z.object({
  kind: z.enum([
    'questions',
    'approval',
    'review',
    'failure',
    'manual',
    'blocked',
    'attention',
    'integrator',
    'held',
    'verification',
    'rebuild',
    'delivery',
  ]),
  taskId: z.string().optional(),
  runId: id.optional(),
  message: z.string(),
});
export type MissionNeed = z.infer<typeof need>;

const missionSummary = resource.extend({
  state: z.enum(MISSION_STATES),
  workspace: named.nullable(),
  document: named.nullable().describe('Null too if you may not view it'),
  taskCount: z.int(),
  acceptedCount: z.int(),
  needsPerson: z.boolean(),
});
export type MissionSummary = z.infer<typeof missionSummary>;

const mission = missionSummary.extend({
  ...settings.shape,
  agent: named.nullable(),
  objective: z.string().nullable(),
  graphRevision: z.int().describe('Grows with each change to its tasks or settings'),
  planRevision: z.string().nullable().describe("Stands for its document's text, decisions and evidence"),
  openQuestions: z.int().describe("Of a draft's document. It cannot be approved until there are none"),
  approval: z.object({ version: z.int(), by: person, at: timestamp }).nullable().describe('The latest'),
  tasks: z.array(missionTask),
  integrator: z
    .object({
      purpose: z.enum(['plan', 'conflict']),
      taskId: z.string().nullable(),
      files: z.array(z.string()),
      runId: id,
      problem: z.string().nullable(),
    })
    .nullable()
    .describe('The one that is at work, or has failed'),
  candidate: candidate.nullable(),
  delivery: z.object({ by: person, at: timestamp, branch: z.string(), proposed: z.boolean() }).nullable(),
  needs: z.array(need).describe('What it waits for a person to do'),
  working: z.boolean().describe('Whether it is getting on by itself'),
  cost: z.number().describe('Dollars, as its agents reported them'),
  unmeteredRuns: z.int(),
});
export type Mission = z.infer<typeof mission>;

const taskSources = z.object({
  taskId: z.string(),
  passages: z.array(z.object({ blockId: id, markdown: z.string() })),
  decisions: z.array(
    z.object({ id, subject: z.string(), answer: z.string(), decidedBy: person, decidedAt: timestamp }),
  ),
  evidence: z.array(z.object({ id, pinId: id, resultId: id, title: z.string(), sql: z.string() })),
});
export type TaskSources = z.infer<typeof taskSources>;

const target = z.object({ id: idOf('mission') });
const onTask = target.extend({ taskId });

const agentId = idOf('agent').optional();
const note = z.string().trim().min(1).max(20_000).optional().describe('What the agent is told');

const missions = noun('missions', {
  create: {
    route: 'POST /missions',
    summary:
      'Draft a mission: from tasks, for a document, or from an objective that an integrator run breaks down',
    input: z.object({
      name: name.optional().describe('Taken from its document, objective or first task unless given'),
      documentId: idOf('document').optional(),
      workspaceId: idOf('workspace').optional().describe("The document's own unless given"),
      agentId,
      tasks: tasks.optional(),
      objective: z.string().trim().min(1).max(100_000).optional(),
      ...settings.partial().shape,
    }),
    output: mission,
    maxBodyBytes: MAX_BODY_BYTES,
    cli: false,
  },
  list: {
    route: 'GET /missions',
    summary: 'List the missions that you may view, newest first',
    input: z.object({
      workspaceId: idOf('workspace').optional(),
      documentId: idOf('document').optional(),
      needsPerson: z.boolean().optional().describe('Only those that wait for a person, or only the rest'),
      ...pageFields,
    }),
    output: pageOf(missionSummary),
    cli: { columns: ['id', 'name', 'state', 'acceptedCount', 'taskCount', 'needsPerson'] },
  },
  get: {
    route: 'GET /missions/{id}',
    summary: 'Show a mission, its tasks and what it waits for',
    input: target,
    output: mission,
  },
  sources: {
    route: 'GET /missions/{id}/sources',
    summary:
      "List each task's passages, decisions and evidence, as approved or as a draft has them. None unless you may view the document",
    input: target,
    output: listOf(taskSources),
    cli: false,
  },
  update: {
    route: 'PATCH /missions/{id}',
    summary: "Change a draft's tasks or settings. That takes back an approval that has not been started",
    input: target.extend({
      graphRevision: z.int().optional().describe('Refuse unless it is still at this revision'),
      workspaceId: idOf('workspace')
        .optional()
        .describe('For the mission of a document, until it is first started'),
      agentId,
      tasks: tasks.optional().describe('All of them'),
      ...settings.partial().shape,
    }),
    output: mission,
    maxBodyBytes: MAX_BODY_BYTES,
  },
  ...whyVerbs,
  approve: {
    route: 'POST /missions/{id}/approval',
    summary:
      'Approve the plan, graph and verify command as they are, and start. Its runs are yours, with your home',
    input: target.extend({
      graphRevision: z.int().optional().describe('Refuse unless it is still the graph that you saw'),
      outside: z
        .boolean()
        .optional()
        .describe('Start nothing, and leave the work to an outside agent that claims it'),
      planRevision: z.string().max(64).optional().describe('Refuse unless it is still the plan that you saw'),
    }),
    output: mission,
  },
  revise: {
    route: 'POST /missions/{id}/revision',
    summary: 'Stop its runs and unlock the plan. Finished tasks that your edits do not affect carry over',
    input: target,
    output: mission,
  },
  cancel: {
    route: 'POST /missions/{id}/cancellation',
    summary: 'Stop its runs and unlock the plan. Their work stays on their branches',
    input: target,
    output: mission,
  },
  replaceIntegrator: {
    route: 'POST /missions/{id}/integrator',
    summary:
      'Start another integrator run, as yours. The one before is stopped, and nothing that it does counts',
    input: target.extend({ agentId, note }),
    output: mission,
  },
  rebuild: {
    route: 'POST /missions/{id}/candidate',
    summary: 'Combine the accepted work on the target as it is now, and verify that',
    input: target,
    output: mission,
  },
  diff: {
    route: 'GET /missions/{id}/diff',
    summary: "Show the candidate's combined changes, or those of one submission",
    input: target.extend({
      submissionId: id.optional(),
      commit: commit.optional().describe('Refuse unless this is still the candidate'),
      paths: z
        .array(z.string().max(4096).refine(isFilePath, 'must be a path inside the repository'))
        .max(20)
        .optional()
        .describe('Only these files or folders'),
    }),
    output: diff,
    cli: false,
  },
  deliver: {
    route: 'POST /missions/{id}/delivery',
    summary: 'Move the target to exactly the verified commit, unless it has moved meanwhile',
    input: target.extend({ commit: commit.optional().describe('Refuse unless this is still the candidate') }),
    output: mission,
  },
});

const missionTasks = noun('tasks', {
  accept: {
    route: 'POST /missions/{id}/tasks/{taskId}/acceptance',
    summary: "Accept a task's work that waits for review",
    input: onTask.extend({
      submissionId: id.optional().describe('Refuse unless this is still the work in review'),
    }),
    output: mission,
  },
  retry: {
    route: 'POST /missions/{id}/tasks/{taskId}/retry',
    summary: 'Retry a task, give it to another agent, or send its work back. The new run is yours',
    input: onTask.extend({ agentId, note }),
    output: mission,
  },
  takeOver: {
    route: 'POST /missions/{id}/tasks/{taskId}/takeover',
    summary: 'Do a task yourself. Its run is stopped, and you are given a branch to start from',
    input: onTask,
    output: mission,
  },
  submit: {
    route: 'POST /missions/{id}/tasks/{taskId}/submission',
    summary: 'Hand in a branch of the workspace as the work of a task that has been taken over',
    input: onTask.extend({ branch: z.string().min(1).max(255) }),
    output: mission,
    cli: { args: ['branch'] },
  },
});

export const missionOperations = { missions, tasks: missionTasks };
