// Integrator runs: one breaks an objective down, and one resolves each conflict. A mission has one at a time.
import * as z from 'zod';
import { AetherError, hasCode, messageOf } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { inOrder } from '../../common/missions/graph.ts';
import { tasks } from '../../common/missions/tasks.ts';
import type { Tables, Tx } from '../platform/index.ts';
import { parseInput } from '../platform/index.ts';
import { filesWithMarkers, readFile, treeOf } from '../repositories/index.ts';
import { amend, move } from './changing.ts';
import type { Combined, Conflict } from './combining.ts';
import { launch, type Runner, type Step } from './launching.ts';
import { outcomeOf } from './outcomes.ts';
import type { Parts } from './parts.ts';
import { conflictPrompt, GRAPH_FILE, planningPrompt } from './prompts.ts';
import { holderOf } from './submissions.ts';
import type { Target } from './targets.ts';
import { approvedOf, findTask, type IntegratorRow, integratorOf, type Work, workspaceOf } from './work.ts';

interface Assignment extends Runner, Target {
  conflict: Conflict | null;
  note?: string | undefined;
}

export function conflictOf({ conflict }: IntegratorRow): Conflict | null {
  return JSON.parse(conflict);
}

export async function assign(
  parts: Parts,
  tx: Tx,
  work: Work,
  { conflict, note, branch, commit, ...runner }: Assignment,
): Promise<void> {
  const { mission } = work;
  const run_id = await launch(parts, tx, mission, {
    ...runner,
    role: 'integrator',
    title: conflict
      ? `Resolve conflicts: ${findTask(work, conflict.taskId).task.title}`
      : `Plan: ${mission.name}`,
    task: conflict ? conflictPrompt(work, conflict.taskId, conflict.files, note) : planningPrompt(work, note),
    base: { branch, commit },
  });
  const row = {
    id: newId(),
    mission_id: mission.id,
    conflict: JSON.stringify(conflict),
    start_commit: commit,
    run_id,
  };
  await tx
    .insertInto('mission_integrators')
    .values({ ...row, state: 'running', seen_attempt: 0 })
    .execute();
}

export function startPlanning(parts: Parts, tx: Tx, work: Work, runner: Runner & Target): Promise<void> {
  return assign(parts, tx, work, { ...runner, conflict: null });
}

export function callIntegrator(parts: Parts, work: Work, { conflict, commit }: Combined): Step {
  const { by, agent, target: branch } = approvedOf(work);
  return (tx) =>
    assign(parts, tx, work, { userId: by.id, agent, branch, commit, conflict: conflict ?? null });
}

/** From here on nothing that it does is taken in. */
export async function dismissIntegrator(parts: Parts, tx: Tx, work: Work): Promise<void> {
  const integrator = integratorOf(work);
  if (!integrator) return;
  await amendIntegrator(tx, integrator, { state: 'replaced' });
  await parts.runs.kill(tx, integrator.run_id);
}

async function amendIntegrator(
  tx: Tx,
  { id }: IntegratorRow,
  columns: Partial<Tables['mission_integrators']>,
): Promise<void> {
  await tx.updateTable('mission_integrators').set(columns).where('id', '=', id).execute();
}

export async function followIntegrator(parts: Parts, work: Work): Promise<Step | undefined> {
  const integrator = integratorOf(work);
  const outcome = integrator && outcomeOf(work, integrator);
  if (!integrator || !outcome) return undefined;
  if (outcome.type === 'resumed')
    return (tx) => amendIntegrator(tx, integrator, { state: 'running', problem: null });
  const fail =
    (problem: string): Step =>
    (tx) =>
      amendIntegrator(tx, integrator, { state: 'failed', problem, seen_attempt: outcome.attempt });
  if (outcome.type === 'failed') return fail(outcome.problem);
  try {
    const conflict = conflictOf(integrator);
    const step = conflict
      ? await takeResolution(parts, work, { integrator, conflict, commit: outcome.commit })
      : await takeGraph(parts, work, outcome.commit);
    return async (tx) => {
      await amendIntegrator(tx, integrator, { state: 'done' });
      await step(tx);
    };
  } catch (error) {
    if (hasCode(error, 'invalid_input', 'not_found', 'too_large')) return fail(error.message);
    throw error;
  }
}

interface Resolution {
  integrator: IntegratorRow;
  conflict: Conflict;
  commit: string;
}

async function takeResolution(
  { repositories }: Parts,
  { mission }: Work,
  { integrator, conflict, commit }: Resolution,
): Promise<Step> {
  const repository = repositories.of(workspaceOf(mission));
  const marked = (await filesWithMarkers(repository, conflict.ontoTree, commit)).filter((file) =>
    conflict.files.includes(file),
  );
  const named = (files: string[]): string => files.slice(0, 10).join(', ');
  if (marked.length > 0)
    throw new AetherError('invalid_input', `It left conflict markers in ${named(marked)}.`);
  // A binary or deleted file has no markers, and holds just one side.
  if (commit === integrator.start_commit)
    throw new AetherError('invalid_input', `It did nothing about the conflict in ${named(conflict.files)}.`);
  const tree = await treeOf(repository, commit);
  await repository.hold(holderOf(mission.id, commit), commit);
  return (tx) => amendIntegrator(tx, integrator, { tree });
}

async function takeGraph(parts: Parts, { mission }: Work, commit: string): Promise<Step> {
  const { bytes } = await readFile(parts.repositories.of(workspaceOf(mission)), commit, GRAPH_FILE);
  const graph = parseInput(z.object({ tasks: tasks.min(1) }), jsonOf(bytes));
  const unlinked = inOrder(graph.tasks).map((task) => ({ ...task, blocks: [], decisions: [] }));
  return async (tx) => {
    await move(parts, tx, mission, 'planned');
    await amend(tx, mission.id, {
      tasks: JSON.stringify(unlinked),
      graph_revision: mission.graph_revision + 1,
    });
  };
}

function jsonOf(bytes: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw new AetherError(
      'invalid_input',
      `${GRAPH_FILE} is not JSON: ${messageOf(error).replaceAll('\0', '')}`,
    );
  }
}
