import { commentOperations, type Unread } from '../../common/operations/comments.ts';
import { DONE } from '../../common/operations/fields.ts';
import {
  type Db,
  type Handler,
  implement,
  may,
  type PageOrder,
  type Platform,
  readPage,
} from '../platform/index.ts';
import { type Chat, type MessageRow, messagesOf } from './chat.ts';
import { revisionOf } from './revisions.ts';

const LATEST_FIRST: PageOrder<MessageRow> = {
  by: [{ column: 'position', type: 'number', of: (row) => row.position }],
  direction: 'desc',
};

export function chatHandlers({ store }: Platform, writer: Chat): Handler[] {
  const { chat } = commentOperations;
  const { db } = store;
  return [
    implement(chat.list, {
      effect: 'read',
      needs: ({ id }) => may('view', 'document', id),
      async run({ input, caller }) {
        const revision = await revisionOf(db, input.id);
        const all = db.selectFrom('chat_messages').selectAll().where('resource_id', '=', input.id);
        const wanted = input.since === undefined ? all : all.where('revision', '>', input.since);
        const { items, nextCursor } = await readPage(wanted, LATEST_FIRST, input);
        const unread = await unreadOf(db, input.id, caller.userId);
        return { items: await messagesOf(db, caller, items), nextCursor, revision, ...unread };
      },
    }),
    implement(chat.send, {
      effect: 'write',
      needs: ({ id }) => may('comment', 'document', id),
      run: ({ input: { id, ...message }, caller, transact }) =>
        transact((tx) => writer.post(tx, caller, id, message)),
    }),
    implement(chat.delete, {
      effect: 'destroy',
      needs: ({ id }) => may('comment', 'document', id),
      async run({ input: { id, messageId }, caller, transact }) {
        await transact((tx) => writer.rewrite(tx, caller, id, messageId, ''));
        return DONE;
      },
    }),
    implement(chat.markRead, {
      effect: 'write',
      needs: ({ id }) => may('view', 'document', id),
      run: ({ input: { id, upTo = Infinity }, caller: { userId }, transact }) =>
        transact(async (tx) => {
          const read = { read_up_to: Math.min(upTo, await revisionOf(tx, id)) };
          await tx
            .insertInto('chat_readers')
            .values({ resource_id: id, user_id: userId, ...read })
            .onConflict((conflict) =>
              conflict
                .columns(['resource_id', 'user_id'])
                .doUpdateSet(read)
                .where('chat_readers.read_up_to', '<', read.read_up_to),
            )
            .execute();
          return unreadOf(tx, id, userId);
        }),
    }),
  ];
}

async function unreadOf(db: Db, documentId: string, userId: string): Promise<Unread> {
  const reader = await db
    .selectFrom('chat_readers')
    .select('read_up_to')
    .where((where) => where.and({ resource_id: documentId, user_id: userId }))
    .executeTakeFirst();
  const readUpTo = reader?.read_up_to ?? 0;
  const { count } = await db
    .selectFrom('chat_messages')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .where('resource_id', '=', documentId)
    .where('position', '>', readUpTo)
    .where('body', '<>', '')
    .where((where) => where.or([where('author_id', '<>', userId), where('assistant_id', 'is not', null)]))
    .executeTakeFirstOrThrow();
  return { unread: count, readUpTo };
}
