import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { Agent } from '../../common/operations/agents.ts';
import type { ParsedInputOf } from '../../common/operations/contract.ts';
import type { Operations } from '../../common/operations/index.ts';
import type { Run } from '../../common/operations/runs.ts';
import { RUN_MODES, type RunMode } from '../../common/runs/states.ts';
import { type Call, type Db, isDuplicate } from '../platform/index.ts';
import { getAgent } from './agents/definitions.ts';
import type { Drivers } from './drivers.ts';
import { LAUNCHED } from './lifecycle.ts';
import { getRun } from './listing.ts';
import { branchOf, titleOf } from './names.ts';
import type { Parts } from './parts.ts';
import { nextQueueNumber } from './queue.ts';
import { admitQueued, columnsOf } from './records.ts';
import { refuseIfSpent } from './reopening.ts';

type LaunchCall = Call<ParsedInputOf<Operations['runs']['create']>>;

/** Records the run, whose driver then starts the sandbox. All that can be refused is refused before. */
export async function launch(parts: Parts, drivers: Drivers, call: LaunchCall): Promise<Run> {
  const { db } = parts.platform.store;
  const earlier = await findEarlier(db, call);
  if (earlier) return earlier;
  try {
    return await createRun(parts, drivers, call);
  } catch (error) {
    const rival = isDuplicate(error) && (await findEarlier(db, call));
    if (rival) return rival;
    throw error;
  }
}

async function createRun(parts: Parts, drivers: Drivers, call: LaunchCall): Promise<Run> {
  const { platform, resources, runtime } = parts;
  const { input, caller } = call;
  const agent = await getAgent(platform.store.db, caller, input.agentId);
  const mode = input.mode ?? RUN_MODES.find((offered) => agent[offered]) ?? 'headless';
  const command = commandOf(agent, mode);
  const [base] = await Promise.all([resolveBase(parts, call), runtime.check()]);

  const id = newId();
  const title = titleOf(input.task);
  const branch = branchOf(title, id);
  return call.transact(async (tx) => {
    await resources.lockTree(tx, caller.orgId);
    await refuseIfSpent(tx, input.workspaceId);
    await resources.create(tx, caller, { id, type: 'run', name: title, parentId: input.workspaceId });
    const subject = {
      workspace_id: input.workspaceId,
      agent_id: agent.id,
      agent_name: agent.name,
      mode,
      branch,
    };
    await tx
      .insertInto('runs')
      .values({
        id,
        ...subject,
        ...base,
        ...columnsOf(LAUNCHED),
        runtime_id: runtime.id,
        queue_number: await nextQueueNumber(tx, input.workspaceId),
        recorded: 0,
      })
      .execute();
    await tx
      .insertInto('run_launches')
      .values({
        run_id: id,
        launcher_id: caller.userId,
        idempotency_key: input.idempotencyKey,
        task: input.task,
        command: JSON.stringify(command),
        profile: agent.profile,
      })
      .execute();
    await admitQueued(parts, tx, input.workspaceId);
    await resources.touch(tx, input.workspaceId);
    await drivers.claim(tx, id);
    call.audit({ targetId: id, workspaceId: input.workspaceId, agentId: agent.id, mode });
    return getRun(tx, caller, id);
  });
}

function commandOf(agent: Agent, mode: RunMode): string[] {
  const command = agent[mode];
  if (command) return command;
  throw new AetherError('invalid_input', `The agent ${agent.name} has no ${mode} command.`, {
    remedy: `Launch it in another mode, or give it a command for this one.`,
  });
}

async function resolveBase(
  { repositories, mirrors }: Parts,
  { input: { workspaceId, base }, caller }: LaunchCall,
): Promise<{ base_branch: string; base_commit: string; notices: string }> {
  const workspace = await repositories.get(workspaceId);
  if (workspace.state !== 'ready') {
    const why = workspace.state === 'importing' ? 'is still being imported' : 'could not be imported';
    throw new AetherError('conflict', `The workspace's repository ${why}.`, {
      remedy: 'Launch when its page shows it as ready.',
    });
  }
  const branch = base ?? workspace.baseBranch;
  const notices = JSON.stringify(await mirrors.freshen(workspaceId));
  const commit = await repositories.tipFor(caller, workspaceId, branch);
  if (commit) return { base_branch: branch, base_commit: commit, notices };
  throw new AetherError('conflict', `The workspace has no commit on a branch ${branch} to start from.`, {
    remedy: 'Push one, or choose another base.',
  });
}

async function findEarlier(db: Db, { input, caller }: LaunchCall): Promise<Run | undefined> {
  if (input.idempotencyKey === undefined) return undefined;
  const found = await db
    .selectFrom('run_launches')
    .select('run_id')
    .where('launcher_id', '=', caller.userId)
    .where('idempotency_key', '=', input.idempotencyKey)
    .executeTakeFirst();
  if (!found) return undefined;

  const run = await getRun(db, caller, found.run_id);
  const { workspaceId, agentId, task, mode = run.mode, base = run.baseBranch } = input;
  const isSameSubject = workspaceId === run.workspace.id && agentId === run.agent.id;
  if (isSameSubject && task === run.task && mode === run.mode && base === run.baseBranch) return run;
  throw new AetherError('conflict', 'This idempotency key has been used for a different launch.', {
    remedy: 'Use a new key for each new launch.',
  });
}
