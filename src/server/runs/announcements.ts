// What a run's owner is told in their Inbox.
import { isLive } from '../../common/runs/states.ts';
import { notify } from '../inbox/index.ts';
import type { Tx } from '../platform/index.ts';
import type { Transition } from './records.ts';

export async function tellOwner(tx: Tx, { before, after: run, at }: Transition): Promise<void> {
  const notice = { userId: run.owner_id, resourceId: run.id, note: run.problem ?? undefined };
  if (run.state === 'needs-attention' && run.attention !== before.attention) {
    return notify(tx, { ...notice, kind: 'run_needs_attention' }, at);
  }
  if (!isLive(before.state) || isLive(run.state) || run.role !== null) return;
  // Someone who has just stopped their own run need not be told that it stopped.
  if (run.stopped_by === run.owner_id && run.state !== 'failed') return;
  const kind = run.state === 'completed' ? 'run_finished' : 'run_failed';
  await notify(tx, { ...notice, kind, actorId: run.stopped_by ?? undefined }, at);
}
