// The comments of a thread.
import type { Selectable } from 'kysely';
import { idsIn } from '../../common/comments/body.ts';
import { MAX_COMMENTS_PER_THREAD } from '../../common/comments/limits.ts';
import { allowsRewriting } from '../../common/comments/states.ts';
import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { commentOperations, type Writing } from '../../common/operations/comments.ts';
import type { ParsedInputOf } from '../../common/operations/contract.ts';
import { DONE } from '../../common/operations/fields.ts';
import { renote } from '../inbox/index.ts';
import {
  type Call,
  type Caller,
  type Handler,
  implement,
  may,
  type Need,
  type Tables,
  type Tx,
} from '../platform/index.ts';
import { saveAnchors } from './anchors/store.ts';
import type { CommentParts } from './parts.ts';
import { nextRevision } from './revisions.ts';
import { type News, noteOf, tell } from './telling.ts';
import { findThread } from './thread-reading.ts';
import { namesFor, refuseOthers, storedBody } from './writings.ts';

const { comments } = commentOperations;

type CommentRow = Selectable<Tables['comments']>;
type CommentCall = Call<{ id: string; commentId: string }>;

interface NewComment extends Required<Pick<News, 'resourceId' | 'followers'>> {
  threadId: string;
  body: string;
  key: string | undefined;
  revision: number;
}

const needs = ({ id }: { id: string }): Need => may('comment', 'resource', id);

export function commentHandlers(parts: CommentParts): Handler[] {
  return [
    implement(comments.reply, {
      effect: 'write',
      needs,
      run: (call) => call.transact((tx) => reply(parts, tx, call)),
    }),
    implement(comments.edit, {
      effect: 'write',
      needs,
      run: (call) => call.transact((tx) => edit(parts, tx, call, call.input.body)),
    }),
    implement(comments.delete, {
      effect: 'destroy',
      needs,
      run: (call) => call.transact((tx) => remove(parts, tx, call)).then(() => DONE),
    }),
  ];
}

function placeOf({ thread_id, id }: CommentRow): string {
  return `panel=comments&thread=${thread_id}&comment=${id}`;
}

async function writingOf(tx: Tx, caller: Caller, row: CommentRow): Promise<Writing> {
  return (await namesFor(tx, caller, [row])).writingOf(row);
}

function commentsIn(tx: Tx, threadId: string): Promise<CommentRow[]> {
  return tx.selectFrom('comments').selectAll().where('thread_id', '=', threadId).execute();
}

export async function findSent(
  tx: Tx,
  resourceId: string,
  userId: string,
  key: string | undefined,
): Promise<CommentRow | undefined> {
  if (key === undefined) return undefined;
  return tx
    .selectFrom('comments')
    .selectAll()
    .where((where) => where.and({ resource_id: resourceId, author_id: userId, send_key: key }))
    .executeTakeFirst();
}

export async function addComment(
  { platform }: CommentParts,
  tx: Tx,
  caller: Caller,
  comment: NewComment,
): Promise<Writing> {
  const { resourceId, followers } = comment;
  const now = platform.now();
  const id = newId(now);
  const row: CommentRow = {
    id,
    resource_id: resourceId,
    thread_id: comment.threadId,
    author_id: caller.userId,
    send_key: comment.key ?? id,
    body: await storedBody(tx, caller.orgId, comment.body),
    position: comment.revision,
    via: caller.via?.name ?? null,
    created_at: now,
    edited_at: null,
  };
  await tx.insertInto('comments').values(row).execute();
  const writing = await writingOf(tx, caller, row);
  await tell(
    tx,
    { resourceId, place: placeOf(row), writing, mentionedIds: idsIn(row.body, '@'), followers },
    now,
  );
  return writing;
}

async function reply(
  parts: CommentParts,
  tx: Tx,
  call: Call<ParsedInputOf<typeof comments.reply>>,
): Promise<Writing> {
  const { caller } = call;
  const { id: resourceId, threadId, body, key } = call.input;
  const revision = await nextRevision(parts.resources, tx, resourceId);
  await findThread(tx, resourceId, threadId);
  const sent = await findSent(tx, resourceId, caller.userId, key);
  if (sent) return writingOf(tx, caller, sent);
  const earlier = await commentsIn(tx, threadId);
  if (earlier.length >= MAX_COMMENTS_PER_THREAD) {
    throw new AetherError('too_large', `A thread has at most ${MAX_COMMENTS_PER_THREAD} comments.`, {
      remedy: 'Start another.',
    });
  }
  await tx.updateTable('threads').set({ revision }).where('id', '=', threadId).execute();
  const ids = earlier.flatMap((row) => [row.author_id, ...idsIn(row.body, '@')]);
  call.audit({ threadId });
  return addComment(parts, tx, caller, {
    resourceId,
    threadId,
    body,
    key,
    revision,
    followers: { kind: 'replied', ids },
  });
}

/** The caller's own comment, whose thread is stamped as changed. */
async function takeOwn({ resources }: CommentParts, tx: Tx, call: CommentCall): Promise<CommentRow> {
  const { id: resourceId, commentId } = call.input;
  const revision = await nextRevision(resources, tx, resourceId);
  const row = await tx
    .selectFrom('comments')
    .selectAll()
    .where((where) => where.and({ id: commentId, resource_id: resourceId }))
    .where('body', '<>', '')
    .executeTakeFirstOrThrow(
      () => new AetherError('not_found', 'There is no such comment. It may have been deleted.'),
    );
  refuseOthers(row, call.caller.userId, 'comment');
  if (!allowsRewriting((await findThread(tx, resourceId, row.thread_id)).state)) {
    throw new AetherError('conflict', 'This thread was accepted, so its comments stay as they are.', {
      remedy: 'Reply, or have someone who may edit reopen it.',
    });
  }
  await tx.updateTable('threads').set({ revision }).where('id', '=', row.thread_id).execute();
  call.audit({ threadId: row.thread_id, commentId });
  return row;
}

async function edit(parts: CommentParts, tx: Tx, call: CommentCall, typed: string): Promise<Writing> {
  const row = await takeOwn(parts, tx, call);
  const now = parts.platform.now();
  const changes = { body: await storedBody(tx, call.caller.orgId, typed), edited_at: now };
  if (changes.body === row.body) return writingOf(tx, call.caller, row);
  await tx.updateTable('comments').set(changes).where('id', '=', row.id).execute();
  const writing = await writingOf(tx, call.caller, { ...row, ...changes });
  const told = idsIn(row.body, '@');
  const mentionedIds = idsIn(changes.body, '@').filter((id) => !told.includes(id));
  await renote(tx, row.resource_id, placeOf(row), noteOf(writing));
  await tell(tx, { resourceId: row.resource_id, place: placeOf(row), writing, mentionedIds }, now);
  return writing;
}

async function remove(parts: CommentParts, tx: Tx, call: CommentCall): Promise<void> {
  const row = await takeOwn(parts, tx, call);
  await tx.updateTable('comments').set({ body: '' }).where('id', '=', row.id).execute();
  await renote(tx, row.resource_id, placeOf(row), null);
  if ((await commentsIn(tx, row.thread_id)).some(({ body }) => body !== '')) return;
  await tx
    .updateTable('threads')
    .set({ state: 'removed', quote: '' })
    .where('id', '=', row.thread_id)
    .execute();
  await saveAnchors(tx, row.resource_id, row.thread_id, []);
}
