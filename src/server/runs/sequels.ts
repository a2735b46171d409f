// Some ends are only a step between two attempts.
import type { Tx } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import type { RunRecord } from './records.ts';
import { addSteerer } from './steerers.ts';

/** Whether a run that has just ended is to start again: for its new owner, or on the messages that waited for it. */
export async function prepareSequel(parts: Parts, tx: Tx, run: RunRecord): Promise<boolean> {
  if (run.unpublished) return false;
  const { trashed_at } = await tx
    .selectFrom('resources')
    .select('trashed_at')
    .where('id', '=', run.id)
    .executeTakeFirstOrThrow();
  if (trashed_at !== null || run.state === 'abandoned') {
    await tx.updateTable('runs').set(NO_OFFER).where('id', '=', run.id).execute();
    return false;
  }
  if (run.offered_to !== null && run.offer_accepted_at !== null) {
    await changeOwner(parts, tx, run, run.offered_to);
    return true;
  }
  // Whoever stopped the run, even as its agent was exiting, wants it to stay stopped.
  if (run.ending !== 'exited' || run.stopped_by !== null) return false;
  const waiting = tx.selectFrom('run_messages').select('id').where('run_id', '=', run.id);
  return (await waiting.where('delivered_at', 'is', null).executeTakeFirst()) !== undefined;
}

const NO_OFFER = { offered_to: null, offer_accepted_at: null };

export async function changeOwner(parts: Parts, tx: Tx, run: RunRecord, ownerId: string): Promise<void> {
  await parts.resources.transfer(tx, run.id, ownerId);
  await addSteerer(tx, run.id, run.owner_id);
  await tx.updateTable('runs').set(NO_OFFER).where('id', '=', run.id).execute();
}
