// Messages to an agent. Each is stored first, and the run's driver delivers them in order.

import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { RunMessage } from '../../common/operations/run-controls.ts';
import { isLive } from '../../common/runs/states.ts';
import { type Db, iso, type Tx } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import type { RunRow } from './records.ts';
import { lockedRun, reopen } from './reopening.ts';
import { refuseIfCheck } from './roles.ts';
import { acceptTerms } from './settings/terms.ts';
import { addSteerer } from './steerers.ts';

const MAX_WAITING = 50;

export interface NewMessage {
  runId: string;
  /** Must hold `steer` on the run, which the caller has checked. */
  senderId: string;
  text: string;
  idempotencyKey?: string | undefined;
}

/** Stores a message, reopens the run if it has ended, and gives the message's id. */
export async function sendMessage(parts: Parts, tx: Tx, message: NewMessage): Promise<string> {
  const { runId, senderId, text, idempotencyKey } = message;
  const run = await lockedRun(parts, tx, runId);
  const earlier = await findEarlier(tx, message);
  if (earlier) return earlier;
  refuseIfCheck(run);
  if (run.offer_accepted_at !== null) throw new AetherError('conflict', 'This run is being handed over.');
  if ((await waitingMessages(tx, runId)).length >= MAX_WAITING) {
    throw new AetherError('conflict', `${MAX_WAITING} messages are waiting for this agent already.`, {
      remedy: 'Send more when it has taken them.',
    });
  }

  const id = newId();
  await tx
    .insertInto('run_messages')
    .values((select) => ({
      id,
      run_id: runId,
      position: select
        .selectFrom('run_messages')
        .select((count) => count(count.fn.countAll<number>(), '+', 1).as('next'))
        .where('run_id', '=', runId),
      sender_id: senderId,
      idempotency_key: idempotencyKey,
      text,
      created_at: parts.platform.now(),
    }))
    .execute();
  await addSteerer(tx, runId, senderId);
  if (isLive(run.state)) {
    // The message may start the next attempt.
    await acceptTerms(tx, run);
    await parts.resources.touch(tx, runId);
  } else {
    await reopen(parts, tx, run);
  }
  return id;
}

async function findEarlier(db: Db, message: NewMessage): Promise<string | undefined> {
  const { runId, senderId, text, idempotencyKey } = message;
  if (idempotencyKey === undefined) return undefined;
  const earlier = await db
    .selectFrom('run_messages')
    .select(['id', 'text'])
    .where((where) => where.and({ run_id: runId, sender_id: senderId, idempotency_key: idempotencyKey }))
    .executeTakeFirst();
  if (!earlier || earlier.text === text) return earlier?.id;
  throw new AetherError('conflict', 'This idempotency key has been used for a different message.', {
    remedy: 'Use a new key for each new message.',
  });
}

export function waitingMessages(db: Db, runId: string): Promise<{ id: string; text: string }[]> {
  return db
    .selectFrom('run_messages')
    .select(['id', 'text'])
    .where('run_id', '=', runId)
    .where('delivered_at', 'is', null)
    .orderBy('position')
    .execute();
}

/** Fixes which messages a reopened run's agent starts with, so that starting it again after a crash asks the same. */
export async function chooseOpeningMessages({ platform }: Parts, { id, attempt }: RunRow): Promise<void> {
  if (attempt === 1) return;
  await platform.store.db
    .updateTable('run_messages')
    .set({ opens_attempt: attempt })
    .where('run_id', '=', id)
    .where('delivered_at', 'is', null)
    .execute();
}

export function openingMessages(db: Db, { id, attempt }: RunRow): Promise<{ id: string; text: string }[]> {
  return db
    .selectFrom('run_messages')
    .select(['id', 'text'])
    .where((where) => where.and({ run_id: id, opens_attempt: attempt }))
    .orderBy('position')
    .execute();
}

export async function markDelivered(parts: Parts, runId: string, messages: { id: string }[]): Promise<void> {
  if (messages.length === 0) return;
  const ids = messages.map(({ id }) => id);
  await parts.platform.store.transact(async (tx) => {
    await tx
      .updateTable('run_messages')
      .set({ delivered_at: parts.platform.now() })
      .where('id', 'in', ids)
      .where('delivered_at', 'is', null)
      .execute();
    await parts.resources.signal(tx, runId);
  });
}

/** The latest `limit` messages, oldest first, or just the one with an id. */
export async function listMessages(
  db: Db,
  runId: string,
  which: { limit: number } | { id: string },
): Promise<RunMessage[]> {
  const all = db
    .selectFrom('run_messages')
    .innerJoin('users', 'users.id', 'run_messages.sender_id')
    .selectAll('run_messages')
    .select(['users.name', 'users.email'])
    .where('run_id', '=', runId)
    .orderBy('position', 'desc');
  const rows = await ('id' in which
    ? all.where('run_messages.id', '=', which.id)
    : all.limit(which.limit)
  ).execute();
  return rows.reverse().map((row) => ({
    id: row.id,
    sender: { id: row.sender_id, name: row.name, email: row.email },
    text: row.text,
    createdAt: iso(row.created_at),
    deliveredAt: iso(row.delivered_at),
  }));
}
