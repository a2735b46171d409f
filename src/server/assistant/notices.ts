// A chat that waits, or has failed, tells its owner, unless they have seen that in the chat.

import { shortened } from '../../common/words.ts';
import { notify, withdraw } from '../inbox/index.ts';
import type { Job, Platform, Tx } from '../platform/index.ts';

/** Time for a page that shows the chat to say so. */
const GRACE_MS = 1500;
const NOTE_LENGTH = 300;
const KIND = 'assistant.notice';

interface News {
  chatId: string;
  /** The event that it is about. */
  seq: number;
  kind: 'chat_waiting' | 'chat_failed';
  note: string;
}

export function tellOwner({ jobs }: Platform, tx: Tx, news: News): Promise<void> {
  return jobs.enqueue(tx, { kind: KIND }, { ...news, note: shortened(news.note, NOTE_LENGTH) }, GRACE_MS);
}

export function noticeJob({ store, now }: Platform): Job<News> {
  return {
    kind: KIND,
    run: ({ chatId, seq, kind, note }) =>
      store.transact(async (tx) => {
        const unseen = await tx
          .updateTable('chats')
          .set({ id: chatId })
          .where('id', '=', chatId)
          .where('seen', '<', seq)
          .returning('id')
          .executeTakeFirst();
        if (!unseen) return;
        const { owner_id } = await tx
          .selectFrom('resources')
          .select('owner_id')
          .where('id', '=', chatId)
          .executeTakeFirstOrThrow();
        await notify(tx, { userId: owner_id, kind, resourceId: chatId, note }, now());
      }),
  };
}

/** The owner has the events up to `seq` before them. A request stays in their Inbox until it is settled. */
export async function markSeen(tx: Tx, chatId: string, seq: number): Promise<void> {
  const chat = await tx
    .updateTable('chats')
    .set({ seen: seq })
    .where('id', '=', chatId)
    .where('seen', '<', seq)
    .where('head', '>=', seq)
    .returning('head')
    .executeTakeFirst();
  if (chat?.head === seq) await withdraw(tx, chatId, ['chat_failed']);
}

/** Nothing so far needs the owner any more. */
export async function settleNotices(tx: Tx, chatId: string): Promise<void> {
  await tx
    .updateTable('chats')
    .set((column) => ({ seen: column.ref('head') }))
    .where('id', '=', chatId)
    .execute();
  await withdraw(tx, chatId, ['chat_waiting', 'chat_failed']);
}
