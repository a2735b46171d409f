import type { Action } from '../../common/access/actions.ts';
import { AetherError, notFound } from '../../common/errors.ts';
import { operations } from '../../common/operations/index.ts';
import type { Mission } from '../../common/operations/missions.ts';
import type { Diff } from '../../common/runs/diff.ts';
import { type Call, type Handler, implement, MEMBER, may, type Need, type Tx } from '../platform/index.ts';
import type { Advancer } from './advancing.ts';
import { approve, halt } from './approval.ts';
import { change } from './changing.ts';
import { approveDelivery, refuseOtherCandidate } from './delivery.ts';
import { type CallOf, createMission, updateMission } from './drafting.ts';
import { listMissions } from './listing.ts';
import type { Parts } from './parts.ts';
import { getMission } from './showing.ts';
import { listSources } from './sources.ts';
import { accept, replaceIntegrator, retry, rework, submitBranch, takeOver } from './steering.ts';
import { explain } from './why.ts';
import { readMission, readWork, type Work, workspaceOf } from './work.ts';

type Target = { id: string };

/** A document's editors and a workspace's collaborators each hold one of the two. */
function mayEdit({ id }: Target): Need {
  return may(['edit', 'launch'], 'mission', id);
}

export function missionHandlers(parts: Parts, advancer: Advancer): Handler[] {
  const { db } = parts.platform.store;
  const { missions, tasks } = operations;

  const inWorkspace = async (action: Action, { id }: Target): Promise<Need | false> => {
    const { workspace_id } = await readMission(db, id);
    return workspace_id !== null && may(action, 'workspace', workspace_id);
  };
  const mayLaunch = async (input: Target): Promise<(Need | false)[]> => [
    mayEdit(input),
    await inWorkspace('launch', input),
  ];
  const shown =
    <Input extends Target>(act: (parts: Parts, call: Call<Input>) => Promise<unknown>) =>
    (call: Call<Input>): Promise<Mission> =>
      act(parts, call).then(() => getMission(parts, call.caller, call.input.id));
  const changing = (
    edit: (tx: Tx, work: Work) => Promise<void>,
  ): ((call: Call<Target>) => Promise<Mission>) =>
    shown((_, { input, transact }) =>
      transact((tx) => change(parts, tx, input.id, (work) => edit(tx, work))),
    );

  return [
    implement(missions.create, {
      effect: 'write',
      needs: ({ documentId, workspaceId, agentId, objective }) => [
        documentId ? may('edit', 'document', documentId) : MEMBER,
        workspaceId && may(documentId ? 'view' : 'launch', 'workspace', workspaceId),
        agentId && may(objective ? 'use' : 'view', 'agent', agentId),
      ],
      run: async (call) => getMission(parts, call.caller, (await createMission(parts, call)).id),
    }),
    implement(missions.list, {
      effect: 'read',
      needs: () => MEMBER,
      run: ({ input, caller }) => listMissions(db, caller, input),
    }),
    implement(missions.get, {
      effect: 'read',
      needs: ({ id }) => may('view', 'mission', id),
      run: ({ input, caller }) => getMission(parts, caller, input.id),
    }),
    implement(missions.sources, {
      effect: 'read',
      needs: ({ id }) => may('view', 'mission', id),
      run: async ({ input, caller }) => ({ items: await listSources(parts, caller, input.id) }),
    }),
    implement(missions.update, {
      effect: 'write',
      needs: (input) => [
        mayEdit(input),
        input.workspaceId && may('view', 'workspace', input.workspaceId),
        input.agentId && may('view', 'agent', input.agentId),
      ],
      run: shown(updateMission),
    }),
    implement(missions.approve, {
      effect: 'write',
      async needs(input) {
        const { agent_id, document_id } = await readMission(db, input.id);
        const ofPlan = document_id && may('edit', 'document', document_id);
        if (input.outside) return [mayEdit(input), ofPlan];
        return [...(await mayLaunch(input)), agent_id && may('use', 'agent', agent_id), ofPlan];
      },
      run: shown(approve),
    }),
    implement(missions.revise, {
      effect: 'write',
      needs: mayEdit,
      run: changing((tx, work) => halt(parts, tx, work, 'revised')),
    }),
    implement(missions.cancel, {
      effect: 'write',
      needs: mayEdit,
      run: changing((tx, work) => halt(parts, tx, work, 'cancelled')),
    }),
    implement(missions.replaceIntegrator, {
      effect: 'write',
      needs: mayLaunch,
      run: shown(replaceIntegrator),
    }),
    implement(missions.rebuild, {
      effect: 'write',
      needs: mayLaunch,
      run: changing((tx, work) => rework(parts, tx, work)),
    }),
    implement(missions.diff, {
      effect: 'read',
      needs: async (input) => [may('view', 'mission', input.id), await inWorkspace('view', input)],
      run: (call) => diffOf(parts, call),
    }),
    implement(missions.deliver, {
      effect: 'write',
      needs: async (input) => [may('view', 'mission', input.id), await inWorkspace('push', input)],
      run: (call) => deliver(parts, advancer, call),
    }),
    implement(missions.why, {
      effect: 'read',
      needs: ({ id }) => may('view', 'workspace', id),
      run: (call) => explain(parts, call),
    }),
    implement(tasks.accept, { effect: 'write', needs: mayLaunch, run: shown(accept) }),
    implement(tasks.retry, { effect: 'write', needs: mayLaunch, run: shown(retry) }),
    implement(tasks.takeOver, { effect: 'write', needs: mayLaunch, run: shown(takeOver) }),
    implement(tasks.submit, { effect: 'write', needs: mayLaunch, run: shown(submitBranch) }),
  ];
}

async function diffOf({ platform, repositories }: Parts, { input, signal }: CallOf<'diff'>): Promise<Diff> {
  const { mission, submissions, candidate } = await readWork(platform.store.db, input.id);
  const repository = repositories.of(workspaceOf(mission));
  if (input.submissionId !== undefined) {
    const submission = submissions.find(({ id }) => id === input.submissionId);
    if (!submission) throw notFound('submission');
    return repository.diff(submission.base_commit, submission.commit_id, signal, input.paths);
  }
  if (!candidate) throw new AetherError('conflict', 'The work has not been combined yet.');
  refuseOtherCandidate(candidate, input.commit);
  return repository.diff(candidate.onto_commit, candidate.commit_id, signal, input.paths);
}

async function deliver(parts: Parts, advancer: Advancer, call: CallOf<'deliver'>): Promise<Mission> {
  await approveDelivery(parts, call);
  await advancer.advance(call.input.id, new AbortController().signal);
  const mission = await getMission(parts, call.caller, call.input.id);
  if (mission.state === 'delivered' || mission.state === 'delivering') return mission;
  throw new AetherError(
    'conflict',
    'The target has moved since the candidate was built, so nothing was delivered.',
    {
      remedy: 'Rebuild the mission, which combines and verifies its work again.',
    },
  );
}
