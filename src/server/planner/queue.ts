// A document's turns, in the store. Each change that could let one begin queues the job that looks.
import type { Selectable } from 'kysely';
import { newId } from '../../common/ids.ts';
import type { PlannerTurn } from '../../common/operations/planner.ts';
import { shortened } from '../../common/words.ts';
import { peopleOf, type Viewer } from '../access/index.ts';
import { lastBlockOf } from '../documents/index.ts';
import { type Db, iso, type Tables, type Tx } from '../platform/index.ts';
import type { Parts } from './parts.ts';

export type TurnRow = Selectable<Tables['planner_turns']>;
export type NewTurn = Pick<TurnRow, 'document_id' | 'cause' | 'source_id' | 'request'>;

export const ADVANCE = 'planner.advance';

const REQUEST_LENGTH = 200;

export function findTurn(db: Db, id: string): Promise<TurnRow | undefined> {
  return db.selectFrom('planner_turns').selectAll().where('id', '=', id).executeTakeFirst();
}

/** In order, so the one that runs is first. */
export function liveTurns(db: Db, documentId: string): Promise<TurnRow[]> {
  return db
    .selectFrom('planner_turns')
    .selectAll()
    .where('document_id', '=', documentId)
    .where('state', '<>', 'ended')
    .orderBy('number')
    .execute();
}

export async function listTurns(db: Db, documentId: string): Promise<PlannerTurn[]> {
  const rows = await liveTurns(db, documentId);
  const personOf = await peopleOf(
    db,
    rows.map((row) => row.asker_id),
  );
  const cursor = rows[0] ? await lastBlockOf(db, documentId, rows[0].id) : null;
  return rows.map(({ id, state, cause, request, asker_id, asked_at }) => ({
    id,
    state: state as PlannerTurn['state'],
    cause,
    request,
    askedBy: personOf(asker_id),
    askedAt: iso(asked_at),
    cursor: state === 'running' ? cursor : null,
  }));
}

/** Signalling the document locks its row, which keeps the numbers in order on several servers. */
export async function announce({ platform, resources }: Parts, tx: Tx, documentId: string): Promise<void> {
  await resources.signal(tx, documentId);
  await platform.jobs.enqueue(tx, { kind: ADVANCE }, { documentId });
}

export async function enqueue(parts: Parts, tx: Tx, asker: Viewer, turn: NewTurn): Promise<void> {
  await announce(parts, tx, turn.document_id);
  const { last } = await tx
    .selectFrom('planner_turns')
    .select(({ fn }) => fn.max('number').as('last'))
    .where('document_id', '=', turn.document_id)
    .executeTakeFirstOrThrow();
  const now = parts.platform.now();
  await tx
    .insertInto('planner_turns')
    .values({
      ...turn,
      id: newId(now),
      number: (last ?? 0) + 1,
      org_id: asker.orgId,
      asker_id: asker.userId,
      request: shortened(turn.request, REQUEST_LENGTH),
      state: 'queued',
      asked_at: now,
    })
    .execute();
}

/** False if it has begun, or is gone. */
export async function dequeue(tx: Tx, { id }: TurnRow): Promise<boolean> {
  const { numDeletedRows } = await tx
    .deleteFrom('planner_turns')
    .where((where) => where.and({ id, state: 'queued' }))
    .executeTakeFirstOrThrow();
  return numDeletedRows > 0;
}

/** Rows are locked in the order in which a turn's end locks them: its chat, the turn, the document. */
export async function stopTurns(parts: Parts, tx: Tx, turns: TurnRow[], by: string | null): Promise<void> {
  for (const turn of turns) {
    if (await dequeue(tx, turn)) continue;
    await parts.chats.stop(tx, turn.id);
    await tx.updateTable('planner_turns').set({ stopped_by: by }).where('id', '=', turn.id).execute();
  }
  if (turns[0]) await announce(parts, tx, turns[0].document_id);
}
