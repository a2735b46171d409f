// A chat's row and its log of events, in the store.
import type { Selectable, Updateable } from 'kysely';
import type { ChatEvent, LoggedEvent } from '../../common/chats/events.ts';
import { AetherError, notFound } from '../../common/errors.ts';
import { afterCommit, type Db, iso, type Platform, type Tables, type Tx } from '../platform/index.ts';

export type ChatRow = Selectable<Tables['chats']> & {
  org_id: string;
  owner_id: string;
  parent_id: string | null;
};

/** Who writes to a log. A turn gives its id, and is refused once it is no longer the chat's. */
export interface Writer {
  chatId: string;
  turnId?: string;
}

interface Alongside {
  /** Written to the chat's row. */
  set?: Updateable<Tables['chats']>;
  once?: string | undefined;
}

/** Published when a log has grown. */
export function topicOfLog(chatId: string): string {
  return `chat:${chatId}`;
}

/** Published when a person has something for the turn under way: a stop, a response or a message. */
export function topicOfCommands(chatId: string): string {
  return `chat-command:${chatId}`;
}

export function readChat(db: Db, id: string): Promise<ChatRow> {
  return db
    .selectFrom('chats')
    .innerJoin('resources', 'resources.id', 'chats.id')
    .selectAll('chats')
    .select(['org_id', 'owner_id', 'parent_id'])
    .where('chats.id', '=', id)
    .executeTakeFirstOrThrow(() => notFound('chat'));
}

/** The chat as it is, and as it stays until `tx` ends. */
export async function lockChat(tx: Tx, id: string): Promise<ChatRow> {
  await tx.updateTable('chats').set({ id }).where('id', '=', id).execute();
  return readChat(tx, id);
}

/** Gives the `seq` of the last event, or undefined if the writer has been replaced. */
export async function tryAppend(
  { bus, now }: Platform,
  tx: Tx,
  { chatId, turnId }: Writer,
  events: ChatEvent[],
  { set, once }: Alongside = {},
): Promise<number | undefined> {
  const row = await tx
    .updateTable('chats')
    .set((column) => ({ ...set, head: column('head', '+', events.length) }))
    .where((where) => where.and({ id: chatId, turn_id: turnId }))
    .returning('head')
    .executeTakeFirst();
  if (!row) return undefined;
  const first = row.head - events.length + 1;
  const rows = events.map((event, index) => ({
    seq: first + index,
    type: event.type,
    event: JSON.stringify(event),
  }));
  await tx
    .insertInto('chat_events')
    .values(rows.map((each) => ({ ...each, chat_id: chatId, at: now(), once })))
    .execute();
  afterCommit(tx, () => bus.publish(topicOfLog(chatId)));
  return row.head;
}

export async function append(...given: Parameters<typeof tryAppend>): Promise<number> {
  const seq = await tryAppend(...given);
  if (seq === undefined) throw new AetherError('cancelled', 'This turn has been ended.');
  return seq;
}

interface Wanted {
  after?: number;
  types?: ChatEvent['type'][];
  once?: string;
  limit?: number;
}

export async function readEvents(db: Db, chatId: string, wanted: Wanted = {}): Promise<LoggedEvent[]> {
  const { after = 0, types, once, limit } = wanted;
  let query = db
    .selectFrom('chat_events')
    .select(['seq', 'at', 'event'])
    .where((where) => where.and({ chat_id: chatId, once }))
    .where('seq', '>', after)
    .orderBy('seq');
  if (types) query = query.where('type', 'in', types);
  if (limit) query = query.limit(limit);
  return (await query.execute()).map(({ seq, at, event }) => ({
    seq,
    at: iso(at),
    event: JSON.parse(event),
  }));
}

/** In the transaction that appends the reply which they add up to. */
export async function dropDeltas(tx: Tx, chatId: string, after = 0): Promise<void> {
  await tx
    .deleteFrom('chat_events')
    .where((where) => where.and({ chat_id: chatId, type: 'delta' }))
    .where('seq', '>', after)
    .execute();
}
