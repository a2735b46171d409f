import * as z from 'zod';
import { AetherError } from '../../common/errors.ts';
import { tasks } from '../../common/missions/tasks.ts';
import { id } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import type { MissionSummary } from '../../common/operations/missions.ts';
import { defineTool } from './define.ts';
import type { CallOperation, Tool } from './tool.ts';

const { implementations, missions } = operations;

const OVER = ['delivered', 'reported', 'cancelled'];

/** The newest that is not over, or else the newest. */
async function currentMission(call: CallOperation, documentId: string): Promise<MissionSummary | undefined> {
  const { items } = await call(missions.list, { documentId });
  return items.find(({ state }) => !OVER.includes(state)) ?? items[0];
}

export async function missionOf(call: CallOperation, documentId: string): Promise<MissionSummary> {
  const mission = await currentMission(call, documentId);
  if (mission) return mission;
  throw new AetherError('not_found', 'The document has no task graph, or you may not view it.', {
    remedy: 'One can be drafted with draft_graph.',
  });
}

const readImplementation = defineTool({
  name: 'read_implementation',
  title: "Read a document's task graph",
  description:
    "Shows the task graph of a document: its state, its revisions, each task with its criteria, dependencies and links to the document's blocks and decisions, and what has been reported. Read the document itself with read_document.",
  effect: 'read',
  input: z.object({
    document_id: id,
    task_id: z
      .string()
      .optional()
      .describe('Show only this task in full. In a long graph the others are only listed'),
  }),
  async run({ document_id, task_id }, { call }) {
    const {
      reports,
      tasks: all,
      approvedBy,
      claimedBy,
      ...rest
    } = await call(implementations.get, { id: (await missionOf(call, document_id)).id });
    const isShort = task_id === undefined && JSON.stringify(all).length < 20_000;
    return {
      ...rest,
      approvedBy: approvedBy?.name,
      claimedBy: claimedBy?.name,
      tasks: all.map((task) =>
        isShort || task.id === task_id
          ? task
          : { id: task.id, title: task.title, state: task.state, dependsOn: task.dependsOn },
      ),
      lastReports: reports.slice(-10).map(({ report }) => report),
    };
  },
});

const draftGraph = defineTool({
  name: 'draft_graph',
  title: 'Draft a task graph',
  description:
    'Drafts or revises the graph of tasks that carries out a document, once it has no open question. Each task goes to a coding agent that sees only that task, its linked blocks and decisions, and the finished work of the tasks that it depends on. Give criteria that can be checked, let parallel tasks touch different files, and depend on a task only for its code. Keep the ids and text of tasks that need no change, so that finished work carries over. A person approves it; you cannot.',
  effect: 'write',
  input: z.object({
    document_id: id,
    tasks: tasks.min(1).describe('All of them'),
    verify: z.string().optional().describe("The repository's own command that the combined work must pass"),
    graph_revision: z.int().optional().describe('From read_implementation. Needed if a draft exists'),
  }),
  async run({ document_id, graph_revision, ...graph }, { call, link, edited }) {
    const present = await currentMission(call, document_id);
    if (!present || OVER.includes(present.state)) {
      const made = await call(missions.create, { documentId: document_id, ...graph });
      link({ id: made.id, type: 'mission', name: made.name });
      return { missionId: made.id, graphRevision: made.graphRevision };
    }
    if (graph_revision === undefined)
      throw new AetherError('conflict', 'The document has a graph already.', {
        remedy: 'Read it with read_implementation, and give its graph_revision.',
      });
    const before = await call(implementations.get, { id: present.id });
    const earlier = { verify: before.verify, tasks: before.tasks.map(({ state: _, ...task }) => task) };
    const { graphRevision, verify } = await call(missions.update, {
      id: present.id,
      graphRevision: graph_revision,
      ...graph,
    });
    edited({
      resource: { id: present.id, type: 'mission', name: present.name },
      label: 'Revised the task graph',
      before: JSON.stringify(earlier, null, 2),
      after: JSON.stringify({ verify, tasks: graph.tasks }, null, 2),
      undo: { operation: missions.update.name, input: { id: present.id, graphRevision, ...earlier } },
    });
    return { missionId: present.id, graphRevision };
  },
});

const why = defineTool({
  name: 'why',
  title: 'Ask why code exists',
  description:
    'Traces a commit or a line of a workspace to the task, plan passages, decisions and query results that led to it.',
  effect: 'read',
  input: z.object({ workspace_id: id, at: z.string().describe("A commit's id, or FILE:LINE") }),
  run: ({ workspace_id, at }, { call }) => call(missions.why, { id: workspace_id, at }),
});

export const MISSION_TOOLS: Tool[] = [readImplementation, draftGraph, why];
