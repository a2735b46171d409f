// A run works in its owner's home, so nobody becomes its owner without agreeing to.

import { AetherError, hasCode } from '../../common/errors.ts';
import { isLive } from '../../common/runs/states.ts';
import { notify } from '../inbox/index.ts';
import type { Caller, Tx } from '../platform/index.ts';
import { getAgent } from './agents/definitions.ts';
import type { Parts } from './parts.ts';
import { amend, type RunRecord, record } from './records.ts';
import { mayLaunch, refuseIfUnpublished, refuseToStart } from './reopening.ts';
import { refuseIfManaged } from './roles.ts';
import { changeOwner } from './sequels.ts';
import { acceptTerms } from './settings/terms.ts';

export async function makeOffer(
  parts: Parts,
  tx: Tx,
  run: RunRecord,
  { from, to }: { from: string; to: string },
): Promise<void> {
  refuseIfManaged(run, 'handed over');
  refuseIfAccepted(run);
  if (to === run.owner_id) throw new AetherError('invalid_input', `${run.owner_name} owns this run already.`);
  const viewers = await parts.resources.membersWhoMay(tx, 'view', { id: run.id, type: 'run' });
  if (!viewers.includes(to) || !(await mayLaunch(parts, tx, to, run))) {
    throw new AetherError(
      'invalid_input',
      'A run goes only to a member who may view it and launch in its workspace.',
      {
        remedy: 'Make them a collaborator of the workspace first.',
      },
    );
  }
  await amend(parts, tx, run.id, { offered_to: to });
  await notify(
    tx,
    { userId: to, kind: 'run_offered', resourceId: run.id, actorId: from },
    parts.platform.now(),
  );
}

export async function dropOffer(parts: Parts, tx: Tx, run: RunRecord): Promise<void> {
  refuseIfAccepted(run);
  await amend(parts, tx, run.id, { offered_to: null });
}

/** A live run changes hands only once it has been published, when no sandbox has the former owner's home. */
export async function acceptOffer(parts: Parts, tx: Tx, run: RunRecord, caller: Caller): Promise<void> {
  if (run.offered_to !== caller.userId) {
    throw new AetherError('forbidden', 'You have not been asked to take this run over.', {
      remedy: 'Ask its owner to hand it over to you.',
    });
  }
  if (!(await mayLaunch(parts, tx, caller.userId, run))) {
    throw new AetherError('forbidden', 'This needs the launch permission on the workspace.');
  }
  await refuseUnusableAgent(tx, run, caller);
  refuseIfUnpublished(run);
  await refuseToStart(parts, tx, run.workspace_id);
  await acceptTerms(tx, run);
  if (isLive(run.state)) {
    await amend(parts, tx, run.id, { offer_accepted_at: parts.platform.now() });
    await record(parts, tx, run.id, { event: { type: 'stop-requested', how: 'handed-over' } });
  } else {
    await changeOwner(parts, tx, run, caller.userId);
    await record(parts, tx, run.id, { event: { type: 'reopened' } });
  }
}

async function refuseUnusableAgent(tx: Tx, run: RunRecord, caller: Caller): Promise<void> {
  const agent = await getAgent(tx, caller, run.agent_id).catch((error: unknown) => {
    if (!hasCode(error, 'not_found')) throw error;
  });
  if (agent?.actions.includes('use')) return;
  throw new AetherError('forbidden', `This needs the use permission on the agent ${run.agent_name}.`, {
    remedy: "Ask the agent's owner for it, or launch an agent of yours from the run's branch.",
  });
}

function refuseIfAccepted(run: RunRecord): void {
  if (run.offer_accepted_at !== null) throw new AetherError('conflict', 'This run is being handed over.');
}
