// Mail in the store.
import type { Selectable } from 'kysely';
import { MAX_SENT, MAX_UNACKNOWLEDGED } from '../../common/coordination/limits.ts';
import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { Db, Tables, Tx } from '../platform/index.ts';
import type { Circle, Party } from './parties.ts';
import type { Parts } from './parts.ts';

export type MailRow = Selectable<Tables['mail']>;

export type Correspondent = Pick<Party, 'title'> & Partial<Party>;

export const PEOPLE: Correspondent = { title: 'People' };

export interface Letter {
  kind: MailRow['kind'];
  from: Correspondent;
  to: Correspondent;
  text: string;
  once: string;
  options?: string[];
  replyTo?: string;
}

function nameOf({ address, runId, title }: Correspondent): string {
  return address && address !== runId ? `${title} (${address})` : title;
}

/** Gives its id, which is that of the earlier one if it has been posted before. The caller holds the org's lock. */
export async function post(
  { platform, resources }: Parts,
  tx: Tx,
  circle: Circle,
  letter: Letter,
): Promise<string> {
  const { kind, from, to, text, once, options = [], replyTo } = letter;
  const earlier = await tx.selectFrom('mail').select('id').where('once', '=', once).executeTakeFirst();
  if (earlier) return earlier.id;
  if (from.box) await refuseFlood(tx, circle, to);
  const id = newId();
  await tx
    .insertInto('mail')
    .values((select) => ({
      id,
      position: select
        .selectFrom('mail')
        .select((last) => last(last.fn.coalesce(last.fn.max('position'), last.lit(0)), '+', 1).as('next'))
        .where('workspace_id', '=', circle.workspaceId),
      workspace_id: circle.workspaceId,
      kind,
      run_id: circle.runId,
      from_box: from.box,
      from_name: nameOf(from),
      to_box: to.box,
      to_name: nameOf(to),
      text,
      options: JSON.stringify(options),
      reply_to: replyTo,
      once,
      sent_at: platform.now(),
    }))
    .execute();
  for (const watched of new Set([circle.runId, to.runId])) if (watched) await resources.signal(tx, watched);
  return id;
}

async function refuseFlood(tx: Tx, { runId }: Circle, to: Correspondent): Promise<void> {
  const sent = await tx
    .selectFrom('mail')
    .select('id')
    .where('run_id', '=', runId)
    .where('from_box', 'is not', null)
    .limit(MAX_SENT)
    .execute();
  if (sent.length >= MAX_SENT)
    throw new AetherError('rate_limited', `A run may send at most ${MAX_SENT} pieces of mail.`);
  if (!to.box || (await unacknowledged(tx, to.box)).length < MAX_UNACKNOWLEDGED) return;
  throw new AetherError('rate_limited', `The inbox of ${nameOf(to)} is full.`, {
    remedy: 'Send this when it has read its mail.',
  });
}

export function unacknowledged(db: Db, box: string): Promise<MailRow[]> {
  return db
    .selectFrom('mail')
    .selectAll()
    .where((where) => where.and({ to_box: box, acknowledged_at: null }))
    .orderBy('position')
    .execute();
}

export async function acknowledge(
  { platform }: Parts,
  tx: Tx,
  ids: string[],
  box: string | null,
): Promise<void> {
  if (ids.length === 0) return;
  await tx
    .updateTable('mail')
    .set({ acknowledged_at: platform.now() })
    .where((where) => where.and({ to_box: box, acknowledged_at: null }))
    .where('id', 'in', ids)
    .execute();
}

/** A run's questions that wait for a person, oldest first. */
export function openQuestions(db: Db, runId: string): Promise<MailRow[]> {
  return db
    .selectFrom('mail')
    .selectAll()
    .where((where) => where.and({ run_id: runId, kind: 'question', to_box: null, acknowledged_at: null }))
    .orderBy('position')
    .execute();
}
