import type { Module } from '../platform/index.ts';
import { snapshotsOfEdit } from './anchors/snapshot.ts';
import { followEdit } from './anchors/store.ts';
import { Chat } from './chat.ts';
import { chatHandlers } from './chat-handlers.ts';
import { commentHandlers } from './comments.ts';
import type { CommentParts } from './parts.ts';
import { threadHandlers } from './threads.ts';

export type { Chat } from './chat.ts';
export type { ThreadHooks } from './parts.ts';
export { commentMigrations } from './tables.ts';
export { textForAnyone } from './writings.ts';

export function createComments(parts: CommentParts): { chat: Chat; module: Module } {
  const { platform, resources, rooms } = parts;
  rooms.follow('document', (transaction) => {
    const edit = snapshotsOfEdit(transaction);
    return edit.snapshots.length > 0 ? (tx, id) => followEdit(resources, tx, id, edit) : undefined;
  });
  const chat = new Chat(parts);
  const handlers = [...threadHandlers(parts), ...commentHandlers(parts), ...chatHandlers(platform, chat)];
  return { chat, module: { handlers } };
}
