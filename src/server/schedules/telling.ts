import type { Firing } from '../../common/operations/schedules.ts';
import { callerFor, holdsAll } from '../access/index.ts';
import { type Message, queueDelivery, type Unsent } from '../delivery/index.ts';
import { notify } from '../inbox/index.ts';
import type { Job, Tx } from '../platform/index.ts';
import { operationsAs } from '../tools/index.ts';
import { compose } from './composing.ts';
import { readFiring, TELL, withSteps } from './history.ts';
import type { Parts } from './parts.ts';
import { isAccepted, lockSchedule, optionsOf, ownerOf, readSchedule, type ScheduleRow } from './records.ts';
import { type Report, reportOn } from './reporting.ts';

const UNSENT = 'schedules.tell-unsent';

interface Ended {
  row: ScheduleRow;
  firing: Firing;
  report: Report;
}

/** Tells of a firing's end. All its messages are queued with the mark that it has been told, and so only once. */
export function tellJob(parts: Parts): Job<string> {
  const { store } = parts.platform;
  return {
    ...TELL,
    async run(id, signal) {
      const ended = await readEnded(parts, id);
      if (!ended) return;
      const message = await messageFor(parts, ended, signal);
      await store.transact(async (tx) => {
        await lockSchedule(tx, ended.row.id);
        const untold = tx.updateTable('firings').where('id', '=', id).where('is_told', '=', 0);
        if ((await untold.set({ is_told: 1 }).executeTakeFirst()).numUpdatedRows === 0n) return;
        await tellInbox(parts, tx, ended);
        if (message) await send(parts, tx, ended, message);
      });
    },
  };
}

/** Whatever the schedule's settings, since nobody misses an alert that they do not know of. */
export function unsentJob({ platform }: Parts): Job<Unsent> {
  return {
    kind: UNSENT,
    run: ({ about, to, error }) =>
      platform.store.transact(async (tx) => {
        const firing = about && (await readFiring(tx, about));
        const row = firing && (await readSchedule(tx, firing.schedule_id));
        if (!row) return;
        const notice = { userId: row.owner_id, resourceId: row.id, note: `To ${to}. ${error}` };
        await notify(tx, { ...notice, kind: 'schedule_unsent' }, platform.now());
      }),
  };
}

/** Undefined if there is nothing to tell. Whoever stopped a firing knows that it has not finished. */
async function readEnded({ platform, targets }: Parts, id: string): Promise<Ended | undefined> {
  const { db } = platform.store;
  const stored = await readFiring(db, id);
  if (!stored || (stored.is_stopping && stored.status === 'failed')) return undefined;
  const row = await readSchedule(db, stored.schedule_id);
  const [firing] = row ? await withSteps(db, [stored], row.owner_id) : [];
  if (!row || !firing) return undefined;
  const report = reportOn(firing, optionsOf(row), targets[row.target_type].reportsAll);
  return report && { row, firing, report };
}

async function tellInbox({ platform }: Parts, tx: Tx, { row, firing, report }: Ended): Promise<void> {
  const hasPaused = firing.error?.code === 'forbidden' && row.problem !== null;
  // A run, and a pause, have put their own notice there.
  if (!optionsOf(row).inbox || firing.runId || hasPaused) return;
  const kind = firing.status === 'failed' ? 'schedule_failed' : 'schedule_finished';
  await notify(tx, { userId: row.owner_id, resourceId: row.id, kind, note: report.outcome }, platform.now());
}

/** Nothing leaves for an address that its owner has not seen, or says what they may no longer read. */
async function messageFor(parts: Parts, ended: Ended, signal: AbortSignal): Promise<Message | undefined> {
  const { db } = parts.platform.store;
  const { row, firing } = ended;
  const { emails, webhook } = optionsOf(row);
  if (!isAccepted(row) || (emails.length === 0 && webhook === null)) return undefined;
  const owner = await callerFor(db, ownerOf(row));
  if (!owner) return undefined;
  const call = operationsAs(parts, owner, signal);
  if (await holdsAll(db, owner, [{ id: row.target_id, action: 'view' }]))
    return compose({ ...ended, owner, call });
  const error = {
    code: 'forbidden',
    message: `Its owner can no longer view the ${row.target_type}.`,
  } as const;
  const report = { steps: [], outcome: error.message };
  return compose({ row, firing: { ...firing, status: 'failed', steps: [], error }, report, owner, call });
}

async function send(
  { platform, gate, resources }: Parts,
  tx: Tx,
  { row, firing }: Ended,
  message: Message,
): Promise<void> {
  const { emails, webhook } = optionsOf(row);
  const owner = ownerOf(row);
  const tracked = { about: firing.id, ifUnsent: UNSENT };
  if (emails.length > 0) await queueDelivery(platform, tx, owner, { to: { emails }, message, ...tracked });
  if (webhook !== null)
    await queueDelivery(platform, tx, owner, {
      to: { webhookId: webhook },
      message: { ...message, attachments: [] },
      ...tracked,
    });
  await gate.audit(tx, {
    actor: { ...owner, adminMode: false },
    operation: 'schedules.report',
    outcome: 'done',
    targetId: row.id,
    details: { firingId: firing.id, emails, webhookId: webhook },
  });
  await resources.signal(tx, row.id);
}
