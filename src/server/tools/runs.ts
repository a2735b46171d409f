import * as z from 'zod';
import { id } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import type { RunSummary } from '../../common/operations/runs.ts';
import { diffLines } from '../../common/runs/diff-lines.ts';
import { RUN_MODES, RUN_STATES } from '../../common/runs/states.ts';
import { shortened } from '../../common/words.ts';
import { defineTool } from './define.ts';
import { outputOf } from './run-output.ts';
import type { Tool } from './tool.ts';

const { agents, runs, workspaces } = operations;

const PAGE = 50;
const LONGEST_TEXT = 2000;
const MOST_FILES_NAMED = 100;

/** Those that get on with nobody at the terminal come first. */
const MODES_BY_PREFERENCE = ['headless', 'enhanced', 'interactive'] as const;

const cursor = z.string().min(1).optional().describe('`nextCursor` of the page before');
const runId = id.describe('From list_runs or launch_run');

function briefOf(run: RunSummary): object {
  return {
    id: run.id,
    title: run.name,
    state: run.paused ? 'paused' : run.state,
    problem: run.problem?.message,
    workspace: run.workspace.name,
    agent: run.agent.name,
    owner: run.owner.name,
    branch: run.branch,
    createdAt: run.createdAt,
  };
}

const listWorkspaces = defineTool({
  name: 'list_workspaces',
  title: 'List workspaces',
  description: 'Lists the git repositories that you may view, and says in which you may launch a run.',
  effect: 'read',
  input: z.object({ cursor }),
  async run({ cursor }, { call }) {
    const { items, nextCursor } = await call(workspaces.list, { cursor, limit: PAGE });
    const listed = items.map(({ id, name, state, baseBranch, actions }) => ({
      id,
      name,
      state,
      baseBranch,
      mayLaunch: actions.includes('launch'),
    }));
    return { workspaces: listed, nextCursor };
  },
});

const listAgents = defineTool({
  name: 'list_agents',
  title: 'List coding agents',
  description: 'Lists the coding programs that you may launch a run with, and the modes that each has.',
  effect: 'read',
  input: z.object({ cursor }),
  async run({ cursor }, { call }) {
    const { items, nextCursor } = await call(agents.list, { cursor, limit: PAGE });
    const listed = items
      .filter(({ actions }) => actions.includes('use'))
      .map((agent) => ({
        id: agent.id,
        name: agent.name,
        description: agent.description || undefined,
        modes: RUN_MODES.filter((mode) => agent[mode]),
      }));
    return { agents: listed, nextCursor };
  },
});

const launchRun = defineTool({
  name: 'launch_run',
  title: 'Launch a coding agent',
  description:
    "Starts a coding agent on a task, in a sandbox with its own checkout and branch, using the member's agent logins, which may cost money. It answers at once: follow the run with read_run. The agent knows only the task and the repository, so say what to change, why, and how to check it.",
  effect: 'write',
  input: z.object({
    workspace_id: id.describe('From list_workspaces'),
    agent_id: id.describe('From list_agents'),
    task: runs.create.input.shape.task.describe('Its first line is the title'),
    mode: z.enum(RUN_MODES).optional().describe('Unless given, headless if the agent has that mode'),
    base: runs.create.input.shape.base,
  }),
  async run({ workspace_id, agent_id, task, base, ...input }, { call, approve, link }) {
    const workspace = await call(workspaces.get, { id: workspace_id });
    const agent = await call(agents.get, { id: agent_id });
    const mode = input.mode ?? MODES_BY_PREFERENCE.find((each) => agent[each]);
    const summary = `Launch ${agent.name} (${mode}) in ${workspace.name}, from ${base ?? workspace.baseBranch}`;
    await approve({ summary, detail: task });
    const run = await call(runs.create, { workspaceId: workspace_id, agentId: agent_id, task, mode, base });
    link({ id: run.id, type: 'run', name: run.name });
    return briefOf(run);
  },
});

const listRuns = defineTool({
  name: 'list_runs',
  title: 'List runs',
  description: 'Lists the runs of coding agents that you may view, newest first.',
  effect: 'read',
  input: z.object({ workspace_id: id.optional(), states: z.array(z.enum(RUN_STATES)).optional(), cursor }),
  async run({ workspace_id, states, cursor }, { call }) {
    const page = await call(runs.list, { workspaceId: workspace_id, states, cursor, limit: PAGE / 2 });
    return { runs: page.items.map(briefOf), nextCursor: page.nextCursor };
  },
});

const readRun = defineTool({
  name: 'read_run',
  title: 'Read a run',
  description:
    "Shows a run's state, task and summary, and the end of its transcript, or of its terminal log if it has no transcript. A run that needs attention waits for a person, or for message_run.",
  effect: 'read',
  input: z.object({
    run_id: runId,
    show: z.enum(['transcript', 'log']).optional(),
    max_characters: z.int().min(100).max(20_000).default(6000).describe('How much of the end to show'),
  }),
  async run({ run_id, show, max_characters }, { call }) {
    const run = await call(runs.get, { id: run_id });
    const facts = {
      ...briefOf(run),
      remedy: run.problem?.remedy ?? undefined,
      task: shortened(run.task, LONGEST_TEXT),
      summary: run.summary ? shortened(run.summary, LONGEST_TEXT) : undefined,
      commit: run.commit ?? undefined,
      changed: run.stats ?? undefined,
      exitCode: run.exitCode ?? undefined,
      dollars: run.cost ?? undefined,
    };
    return `${JSON.stringify(facts)}\n${await outputOf(call, run_id, max_characters, show)}`;
  },
});

const readRunDiff = defineTool({
  name: 'read_run_diff',
  title: "Read a run's changes",
  description:
    'Shows what a run has changed since its base, committed or not: the files, then a unified diff. If that is cut, ask for a few `paths` at a time.',
  effect: 'read',
  input: z.object({ run_id: runId, paths: runs.diff.input.shape.paths }),
  async run({ run_id, paths }, { call }) {
    const diff = await call(runs.diff, { id: run_id, paths });
    const { files, additions, deletions } = diff.stats;
    const named = diff.files.slice(0, MOST_FILES_NAMED);
    return [
      `Files changed: ${files} (+${additions} -${deletions})`,
      ...named.map((file) => `${file.status} ${file.path} (+${file.additions} -${file.deletions})`),
      ...(files > named.length ? [`And ${files - named.length} more.`] : []),
      '',
      ...diffLines(diff),
    ].join('\n');
  },
});

const messageRun = defineTool({
  name: 'message_run',
  title: 'Message a run',
  description:
    "Sends a run's agent a message, which it acts on as on its task. It is kept until the agent can take it, and starts a finished run again.",
  effect: 'write',
  input: z.object({ run_id: runId, text: runs.message.input.shape.text }),
  async run({ run_id, text }, { call, approve, link }) {
    const { name, agent } = await call(runs.get, { id: run_id });
    await approve({ summary: `Send a message to ${agent.name} in the run “${name}”`, detail: text });
    const { deliveredAt } = await call(runs.message, { id: run_id, text });
    link({ id: run_id, type: 'run', name });
    return deliveredAt ? 'The agent has the message.' : 'The message waits until the agent can take it.';
  },
});

const stopRun = defineTool({
  name: 'stop_run',
  title: 'Stop a run',
  description: "Stops a run's agent and publishes what it has done so far to the run's branch.",
  effect: 'write',
  input: z.object({ run_id: runId }),
  async run({ run_id }, { call, approve, link }) {
    const { name, owner } = await call(runs.get, { id: run_id });
    await approve({ summary: `Stop the run “${name}” of ${owner.name}` });
    const run = await call(runs.close, { id: run_id });
    link({ id: run_id, type: 'run', name: run.name });
    return { ...briefOf(run), commit: run.commit, changed: run.stats };
  },
});

export const RUN_TOOLS: Tool[] = [
  listWorkspaces,
  listAgents,
  launchRun,
  listRuns,
  readRun,
  readRunDiff,
  messageRun,
  stopRun,
];
