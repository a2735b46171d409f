import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { Agent } from '../../common/operations/agents.ts';
import type { ParsedInputOf } from '../../common/operations/contract.ts';
import type { Operations } from '../../common/operations/index.ts';
import type { Run } from '../../common/operations/runs.ts';
import { RUN_MODES, type RunMode } from '../../common/runs/states.ts';
import type { Viewer } from '../access/index.ts';
import { type Call, isDuplicate, type Tx } from '../platform/index.ts';
import { getAgent } from './agents/definitions.ts';
import { borrow, lenderOf } from './agents/lending/loans.ts';
import { isDiskLow, reclaimCheckouts } from './driving/checkouts.ts';
import type { Drivers } from './driving/drivers.ts';
import { LAUNCHED } from './lifecycle.ts';
import { getRun } from './listing.ts';
import { branchOf, titleOf } from './names.ts';
import type { Parts } from './parts.ts';
import { nextQueueNumber } from './queue.ts';
import { admitQueued, columnsOf } from './records.ts';
import { refuseToStart } from './reopening.ts';
import { readSettings } from './settings/settings.ts';
import { acceptTerms } from './settings/terms.ts';

type LaunchRequest = ParsedInputOf<Operations['runs']['create']>;
type LaunchCall = Call<LaunchRequest>;

interface RunPlan {
  id: string;
  owner: Viewer;
  request: Omit<LaunchRequest, 'agentId'>;
  agent: Pick<Agent, 'id' | 'name' | 'profile'> & { builtIn?: boolean };
  mode: RunMode;
  command: string[];
  /** The run starts from exactly `commit`, unless it follows the remote to wherever `branch` is then. */
  base: { branch: string; commit: string; followsRemote: boolean };
  managed?: { title: string; role: 'part' | 'check' };
}

/** Records the run, whose driver then starts the sandbox. All that can be refused is refused before. */
export async function launch(parts: Parts, drivers: Drivers, call: LaunchCall): Promise<Run> {
  const earlier = await findEarlier(parts, call);
  if (earlier) return earlier;
  try {
    return await createRun(parts, drivers, call);
  } catch (error) {
    const rival = isDuplicate(error) && (await findEarlier(parts, call));
    if (rival) return rival;
    throw error;
  }
}

async function createRun(parts: Parts, drivers: Drivers, call: LaunchCall): Promise<Run> {
  const { input, caller } = call;
  const plan = await planRun(parts, caller, input);
  return call.transact(async (tx) => {
    await insertRun(parts, tx, plan);
    // A sweep would find it a moment later.
    await drivers.claim(tx, plan.id);
    call.audit({
      targetId: plan.id,
      workspaceId: input.workspaceId,
      agentId: plan.agent.id,
      mode: plan.mode,
      lenderId: input.lenderId,
    });
    return getRun(tx, caller, plan.id, parts.platform.config);
  });
}

/** Does all that a transaction may not wait for. That `owner` may launch, and use the agent, is the caller's to check. */
export async function planRun(parts: Parts, owner: Viewer, request: LaunchRequest): Promise<RunPlan> {
  const agent = await getAgent(parts.platform.store.db, owner, request.agentId);
  const mode = request.mode ?? RUN_MODES.find((offered) => agent[offered]) ?? 'headless';
  const command = commandOf(agent, mode);
  const [base] = await Promise.all([resolveBase(parts, owner, request), parts.runtime.check()]);
  if (isDiskLow(parts)) await reclaimCheckouts(parts);
  return { id: newId(), owner, request, agent, mode, command, base };
}

/** Queues the run, which starts by itself once `tx` has committed and its turn has come. */
export async function insertRun(parts: Parts, tx: Tx, plan: RunPlan): Promise<void> {
  const { resources, runtime } = parts;
  const { id, owner, request, agent, mode, command, base } = plan;
  const { workspaceId } = request;
  const title = titleOf(plan.managed?.title ?? request.task);
  await resources.lockTree(tx, owner.orgId);
  await refuseToStart(parts, tx, workspaceId);
  await resources.create(tx, owner, { id, type: 'run', name: title, parentId: workspaceId });
  await tx
    .insertInto('runs')
    .values({
      id,
      workspace_id: workspaceId,
      agent_id: agent.id,
      agent_name: agent.name,
      mode,
      branch: branchOf(title, id),
      base_branch: base.branch,
      base_commit: base.commit,
      follows_base: Number(base.followsRemote),
      ...columnsOf(LAUNCHED),
      runtime_id: runtime.id,
      time_limit_seconds:
        request.timeLimitSeconds ?? (await readSettings(tx, workspaceId)).time_limit_seconds,
      queue_number: await nextQueueNumber(tx),
      notices: '[]',
      recorded: 0,
      role: plan.managed?.role,
    })
    .execute();
  await tx
    .insertInto('run_launches')
    .values({
      run_id: id,
      launcher_id: owner.userId,
      idempotency_key: request.idempotencyKey,
      task: request.task,
      command: JSON.stringify(command),
      profile: agent.profile,
    })
    .execute();
  if (request.lenderId) await borrow(tx, plan, request.lenderId);
  await acceptTerms(tx, { id, workspace_id: workspaceId });
  await admitQueued(parts, tx, workspaceId);
  await resources.touch(tx, workspaceId);
}

export function commandOf(agent: Agent, mode: RunMode): string[] {
  const command = agent[mode];
  if (command) return command;
  throw new AetherError('invalid_input', `The agent ${agent.name} has no ${mode} command.`, {
    remedy: 'Give it one, or choose another agent or mode. Missions and schedules run their agents headless.',
  });
}

async function resolveBase(
  { repositories, mirrors }: Parts,
  owner: Viewer,
  { workspaceId, base }: LaunchRequest,
): Promise<RunPlan['base']> {
  const workspace = await repositories.get(workspaceId);
  if (workspace.state !== 'ready') {
    const why = workspace.state === 'importing' ? 'is still being imported' : 'could not be imported';
    throw new AetherError('conflict', `The workspace's repository ${why}.`, {
      remedy: 'Launch when its page shows it as ready.',
    });
  }
  const branch = base ?? workspace.baseBranch;
  const tip = (): Promise<string | null> => repositories.tipFor(owner, workspaceId, branch);
  // The branch may be new on the remote.
  const commit = (await tip()) ?? (await mirrors.freshen(workspaceId).then(tip));
  if (commit) return { branch, commit, followsRemote: await mirrors.isMirror(workspaceId) };
  throw new AetherError('conflict', `The workspace has no commit on a branch ${branch} to start from.`, {
    remedy: 'Push one, or choose another base.',
  });
}

async function findEarlier({ platform }: Parts, { input, caller }: LaunchCall): Promise<Run | undefined> {
  if (input.idempotencyKey === undefined) return undefined;
  const { db } = platform.store;
  const found = await db
    .selectFrom('run_launches')
    .select('run_id')
    .where('launcher_id', '=', caller.userId)
    .where('idempotency_key', '=', input.idempotencyKey)
    .executeTakeFirst();
  if (!found) return undefined;

  const run = await getRun(db, caller, found.run_id, platform.config);
  const { workspaceId, agentId, task, mode = run.mode, base = run.baseBranch } = input;
  const isSameAccount = input.lenderId === (await lenderOf(db, run.id));
  const isSameSubject = workspaceId === run.workspace.id && agentId === run.agent.id && isSameAccount;
  if (isSameSubject && task === run.task && mode === run.mode && base === run.baseBranch) return run;
  throw new AetherError('conflict', 'This idempotency key has been used for a different launch.', {
    remedy: 'Use a new key for each new launch.',
  });
}
