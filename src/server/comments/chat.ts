import type { Selectable } from 'kysely';
import { idsIn } from '../../common/comments/body.ts';
import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { ChatMessage } from '../../common/operations/comments.ts';
import type { Viewer } from '../access/index.ts';
import { renote } from '../inbox/index.ts';
import type { Caller, Db, Tables, Tx } from '../platform/index.ts';
import type { CommentParts } from './parts.ts';
import { nextRevision } from './revisions.ts';
import { noteOf, tell } from './telling.ts';
import { namesFor, refuseOthers, storedBody } from './writings.ts';

export type MessageRow = Selectable<Tables['chat_messages']>;

export interface NewMessage {
  body: string;
  /** A second message of one author with the same key is not added. */
  key?: string | undefined;
  /** The assistant that writes it, acting for the author. Its body is Markdown, and mentions nobody. */
  assistant?: { id: string; name: string; chatId?: string };
}

/** Runs once for each new message, in the transaction that stores it. */
export type MessageHook = (
  tx: Tx,
  sent: { documentId: string; by: Viewer; message: ChatMessage },
) => Promise<void>;

export async function messagesOf(db: Db, viewer: Viewer, rows: MessageRow[]): Promise<ChatMessage[]> {
  const { writingOf } = await namesFor(db, viewer, rows);
  return rows.map((row) => ({
    ...writingOf(row),
    position: row.position,
    assistant:
      row.assistant_id === null
        ? null
        : {
            id: row.assistant_id,
            name: row.assistant_name ?? '',
            chatId: row.assistant_chat_id ?? undefined,
          },
    revision: row.revision,
  }));
}

async function messageOf(db: Db, viewer: Viewer, row: MessageRow): Promise<ChatMessage> {
  return (await messagesOf(db, viewer, [row]))[0] as ChatMessage;
}

function placeOf({ id }: { id: string }): string {
  return `panel=chat&message=${id}`;
}

/** Writes to documents' chats. The author's permission is the caller's to check. */
export class Chat {
  readonly #parts: CommentParts;
  readonly #hooks: MessageHook[] = [];

  constructor(parts: CommentParts) {
    this.#parts = parts;
  }

  onMessage(hook: MessageHook): void {
    this.#hooks.push(hook);
  }

  /** Undefined once it is deleted. */
  async find(db: Db, viewer: Viewer, id: string): Promise<ChatMessage | undefined> {
    const row = await db.selectFrom('chat_messages').selectAll().where('id', '=', id).executeTakeFirst();
    return row?.body ? messageOf(db, viewer, row) : undefined;
  }

  async post(
    tx: Tx,
    by: Viewer,
    documentId: string,
    { body, key, assistant }: NewMessage,
  ): Promise<ChatMessage> {
    const revision = await nextRevision(this.#parts.resources, tx, documentId);
    const now = this.#parts.platform.now();
    const id = newId(now);
    const sending = { resource_id: documentId, author_id: by.userId, send_key: key ?? id };
    const sent = await tx
      .selectFrom('chat_messages')
      .selectAll()
      .where((where) => where.and(sending))
      .executeTakeFirst();
    if (sent) return messageOf(tx, by, sent);

    const row: MessageRow = {
      ...sending,
      id,
      body: assistant ? body : await storedBody(tx, by.orgId, body),
      assistant_id: assistant?.id ?? null,
      assistant_name: assistant?.name ?? null,
      assistant_chat_id: assistant?.chatId ?? null,
      position: revision,
      revision,
      created_at: now,
      edited_at: null,
    };
    await tx.insertInto('chat_messages').values(row).execute();
    const message = await messageOf(tx, by, row);
    const mentionedIds = assistant ? [] : idsIn(row.body, '@');
    await tell(tx, { resourceId: documentId, place: placeOf(row), writing: message, mentionedIds }, now);
    for (const hook of this.#hooks) await hook(tx, { documentId, by, message });
    return message;
  }

  /** Replaces the body of the author's own message, which keeps its place. An empty body deletes it. */
  async rewrite(tx: Tx, by: Caller, documentId: string, messageId: string, body: string): Promise<void> {
    const revision = await nextRevision(this.#parts.resources, tx, documentId);
    const row = await tx
      .selectFrom('chat_messages')
      .selectAll()
      .where((where) => where.and({ id: messageId, resource_id: documentId }))
      .where('body', '<>', '')
      .executeTakeFirstOrThrow(
        () => new AetherError('not_found', 'There is no such message. It may have been deleted.'),
      );
    refuseOthers(row, by.userId, 'message');
    const changes = { body: await storedBody(tx, by.orgId, body), revision };
    await tx.updateTable('chat_messages').set(changes).where('id', '=', messageId).execute();
    const note = body === '' ? null : noteOf(await messageOf(tx, by, { ...row, ...changes }));
    await renote(tx, documentId, placeOf(row), note);
  }
}
