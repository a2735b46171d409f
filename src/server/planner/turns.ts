// Beginning a document's next turn, and leaving a turn's answer in the room's chat.
import type { ChatEvent, Outcome } from '../../common/chats/events.ts';
import { textOf } from '../../common/chats/replies.ts';
import { MAX_BODY_LENGTH } from '../../common/comments/limits.ts';
import { PLANNER } from '../../common/planner/address.ts';
import { shortened } from '../../common/words.ts';
import { callerFor } from '../access/index.ts';
import { readEvents } from '../assistant/index.ts';
import type { Db, Tx } from '../platform/index.ts';
import { briefingFor } from './briefing.ts';
import type { Parts } from './parts.ts';
import { IN_DOCUMENT } from './persona.ts';
import { announce, dequeue, findTurn, liveTurns, type TurnRow } from './queue.ts';
import { actionsOn } from './sharing.ts';

const LONGEST_NOTE = 500;

const NOTES: Record<Exclude<Outcome, 'done'>, string> = {
  stopped: 'Stopped.',
  interrupted: 'Interrupted, because its server stopped. Ask again to go on.',
  failed: 'Failed.',
  cut: "The reply reached the model's limit on tokens, and its tool calls were not made. Ask for less at a time.",
  step_limit: 'Out of steps for one turn. Ask again to go on.',
};

/** Harmless to repeat, also on several servers at once: all pick the same turn, and one update begins it. */
export async function advance(parts: Parts, documentId: string, signal: AbortSignal): Promise<void> {
  const { store } = parts.platform;
  const [turn] = await liveTurns(store.db, documentId);
  if (turn?.state !== 'queued') return;
  const caller = await callerFor(store.db, { userId: turn.asker_id, orgId: turn.org_id });
  if (!caller || !(await actionsOn(parts, caller, documentId)).includes('edit'))
    return skip(parts, turn, `Not started. ${await whyNotEditable(store.db, documentId)}`);
  const message = await briefingFor(parts, turn, caller, signal);
  if (!message) return skip(parts, turn);
  await store.transact(async (tx) => {
    await parts.resources.lockTree(tx, turn.org_id);
    const { numUpdatedRows } = await tx
      .updateTable('planner_turns')
      .set({ state: 'running' })
      .where((where) => where.and({ id: turn.id, state: 'queued' }))
      .executeTakeFirstOrThrow();
    if (numUpdatedRows === 0n) return;
    const assistant = { id: IN_DOCUMENT, name: PLANNER.name };
    await parts.chats.create(tx, caller, {
      id: turn.id,
      name: PLANNER.name,
      assistant,
      listed: false,
      followsId: documentId,
    });
    await parts.chats.send(tx, turn.id, message);
    await parts.resources.signal(tx, documentId);
  });
}

async function whyNotEditable(db: Db, documentId: string): Promise<string> {
  const document = await db
    .selectFrom('resources')
    .select('locked_because')
    .where('id', '=', documentId)
    .executeTakeFirst();
  return document?.locked_because ?? 'Whoever asked may not edit this document now.';
}

function skip(parts: Parts, turn: TurnRow, why?: string): Promise<void> {
  return parts.platform.store.transact(async (tx) => {
    if (!(await dequeue(tx, turn))) return;
    if (why) await say(parts, tx, turn, `*${why}*`);
    await announce(parts, tx, turn.document_id);
  });
}

/** In the transaction that ends a chat's turn, however it ended. */
export async function conclude(parts: Parts, tx: Tx, chatId: string): Promise<void> {
  const turn = await findTurn(tx, chatId);
  if (turn?.state !== 'running') return;
  await tx.updateTable('planner_turns').set({ state: 'ended' }).where('id', '=', chatId).execute();
  const events = (await readEvents(tx, chatId, { types: ['reply', 'turn-ended'] })).map(({ event }) => event);
  await say(parts, tx, turn, answerOf(turn, events), chatId);
  await announce(parts, tx, turn.document_id);
}

/** Its last words, and what cut it short. */
function answerOf({ stopped_by }: TurnRow, events: ChatEvent[]): string {
  const words =
    events.flatMap((event) => (event.type === 'reply' && textOf(event.parts).trim()) || []).at(-1) ?? '';
  const { outcome = 'done', error } = events.findLast((event) => event.type === 'turn-ended') ?? {};
  const said = shortened(words, MAX_BODY_LENGTH - 2 * LONGEST_NOTE);
  if (outcome === 'done') return said || '*Finished, with nothing to say.*';
  const note = outcome === 'stopped' && stopped_by ? `Stopped by ${stopped_by}.` : NOTES[outcome];
  const cause = error
    ? ` ${shortened([error.message, error.remedy ?? ''].join(' ').trim(), LONGEST_NOTE)}`
    : '';
  return `${said}\n\n*${note}*${cause}`.trim();
}

async function say({ talk }: Parts, tx: Tx, turn: TurnRow, body: string, chatId?: string): Promise<void> {
  const asker = { userId: turn.asker_id, orgId: turn.org_id, adminMode: false };
  await talk.post(tx, asker, turn.document_id, {
    body: body.replaceAll('\0', '\ufffd'),
    assistant: { ...PLANNER, chatId },
  });
}
