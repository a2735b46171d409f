// What people do to a run. Each request goes through the store, so it reaches the run's driver on any server.
import { AetherError } from '../../common/errors.ts';
import { operations } from '../../common/operations/index.ts';
import type { Run } from '../../common/operations/runs.ts';
import { isLive } from '../../common/runs/states.ts';
import { type Call, type Handler, implement, may, type Need, type Tx } from '../platform/index.ts';
import { acceptOffer, dropOffer, makeOffer } from './handing-over.ts';
import { getRun } from './listing.ts';
import type { Parts } from './parts.ts';
import { amend, nextStep, type RunRecord, readRun, record } from './records.ts';
import { lockedRun, refuseIfUnpublished, reopen } from './reopening.ts';

type Target = { id: string };

export function mayStop({ id }: Target): Need {
  return may(['steer', 'manage'], 'run', id);
}

export function controlHandlers(parts: Parts): Handler[] {
  const { runs } = operations;

  /** A handler's `run`, which changes the locked run and answers with what it has become. */
  function change<Input extends Target>(
    work: (tx: Tx, run: RunRecord, call: Call<Input>) => Promise<unknown>,
  ): (call: Call<Input>) => Promise<Run> {
    return (call) =>
      call.transact(async (tx) => {
        await work(tx, await lockedRun(parts, tx, call.input.id), call);
        return getRun(tx, call.caller, call.input.id, parts.platform.config);
      });
  }

  return [
    implement(runs.pause, {
      effect: 'write',
      needs: mayStop,
      run: change((tx, run) => {
        if (nextStep(run) === 'attend') return record(parts, tx, run.id, { event: { type: 'paused' } });
        throw new AetherError('conflict', 'Only a run whose agent is at work can be paused.');
      }),
    }),

    implement(runs.resume, {
      effect: 'write',
      needs: mayStop,
      run: change((tx, run) => {
        if (isLive(run.state)) return record(parts, tx, run.id, { event: { type: 'resumed' } });
        throw new AetherError('conflict', 'This run has ended.', {
          remedy: 'Reopen it, or send it a message.',
        });
      }),
    }),

    implement(runs.reopen, {
      effect: 'write',
      needs: ({ id }) => may('steer', 'run', id),
      run: change(async (tx, run) => isLive(run.state) || reopen(parts, tx, run)),
    }),

    implement(runs.abandon, {
      effect: 'write',
      needs: mayStop,
      run: change((tx, run) => {
        refuseUnlessSettled(run);
        if (run.state === 'merged') throw new AetherError('conflict', 'This run has been merged.');
        return record(parts, tx, run.id, { event: { type: 'abandoned' } });
      }),
    }),

    implement(runs.archive, {
      effect: 'write',
      needs: mayStop,
      run: change((tx, run) => {
        refuseUnlessSettled(run);
        return amend(parts, tx, run.id, { archived_at: run.archived_at ?? parts.platform.now() });
      }),
    }),

    implement(runs.unarchive, {
      effect: 'write',
      needs: mayStop,
      run: change((tx, run) => amend(parts, tx, run.id, { archived_at: null })),
    }),

    implement(runs.handOver, {
      effect: 'write',
      needs: ({ id }) => may('manage', 'run', id),
      run: change((tx, run, { input, caller, audit }) => {
        audit({ memberId: input.memberId });
        return makeOffer(parts, tx, run, { from: caller.userId, to: input.memberId });
      }),
    }),

    implement(runs.accept, {
      effect: 'write',
      needs: ({ id }) => may('view', 'run', id),
      run: change((tx, run, { caller }) => acceptOffer(parts, tx, run, caller)),
    }),

    implement(runs.decline, {
      effect: 'write',
      async needs({ id }, caller) {
        const isAsked = (await readRun(parts.platform.store.db, id))?.offered_to === caller.userId;
        return may(isAsked ? 'view' : 'manage', 'run', id);
      },
      run: change((tx, run) => dropOffer(parts, tx, run)),
    }),
  ];
}

function refuseUnlessSettled(run: RunRecord): void {
  refuseIfUnpublished(run);
  if (isLive(run.state))
    throw new AetherError('conflict', 'This run has not ended.', { remedy: 'Close it first.' });
}
