import * as z from 'zod';
import { RESOURCE_TYPES } from '../access/actions.ts';
import { MAX_BODY_LENGTH, MAX_PASSAGE_LENGTH } from '../comments/limits.ts';
import { THREAD_STATES } from '../comments/states.ts';
import { noun } from './contract.ts';
import { done, id, idOf, pageFields, pageOf, person, timestamp, via } from './fields.ts';

const body = z
  .string()
  .trim()
  .min(1, 'must not be empty')
  .max(MAX_BODY_LENGTH)
  .describe('Plain text. @EMAIL or <@MEMBER_ID> mentions a member, and <#ID> links a resource');

const key = id.optional().describe('Any text of your own. Sending again with the same key adds nothing');
const since = z.int().min(0).optional().describe('Only what changed after the answer with this `revision`');
const revision = z.int().describe('Pass it as `since` to get what changes from now on');

const writing = z.object({
  id,
  author: person,
  via,
  body: z.string().describe('As stored, with <@id> and <#id>. Empty once deleted'),
  text: z.string().describe('With names in place of ids'),
  mentions: z.array(person),
  links: z
    .array(z.object({ id, type: z.enum(RESOURCE_TYPES), name: z.string() }))
    .describe('The linked resources that you may view'),
  createdAt: timestamp,
  editedAt: timestamp.nullable(),
  deleted: z.boolean(),
});
export type Writing = z.infer<typeof writing>;

const character = z.object({ client: z.int().min(0), clock: z.int().min(0) });
const range = z.object({ first: character, last: character });
/** The Yjs ids of a stretch's first and last characters, which are relative positions. */
export type CharacterRange = z.infer<typeof range>;

const thread = z.object({
  id,
  state: z.enum(THREAD_STATES),
  quote: z.string().describe('The start of the passage or cell, as it was when the thread began'),
  text: z.string().describe('The start of its first comment'),
  cellId: id.nullable(),
  ranges: z
    .array(range)
    .describe("Where the passage is now, as ids of characters in the room's Yjs document"),
  orphaned: z
    .boolean()
    .describe('Whether its passage or cell is gone, or can no longer be told from another'),
  resolvedBy: person.nullable(),
  resolvedAt: timestamp.nullable(),
  comments: z.array(writing),
  revision: z.int(),
});
export type Thread = z.infer<typeof thread>;

const locator = z.object({
  quote: z
    .string()
    .max(MAX_PASSAGE_LENGTH)
    .regex(/\S/, 'must not be empty')
    .optional()
    .describe('In a document: the passage as it reads, without Markdown'),
  block: id.optional().describe('The id of the top-level block to look for the quote in'),
  occurrence: z.int().min(1).optional().describe('Which of several equal passages, counting from 1'),
  range: range.optional().describe('In a document, from a client of its room: where the passage is'),
  cell: id.optional().describe("In a notebook: the cell's id or name"),
});
export type Locator = z.infer<typeof locator>;

const target = z.object({ id: idOf('resource') });
const ofThread = target.extend({ threadId: id.describe("The thread's id") });
const ofComment = target.extend({ commentId: id.describe("The comment's id") });

const comments = noun('comments', {
  list: {
    route: 'GET /resources/{id}/threads',
    summary: 'List the threads of a document or notebook, in the order of its text',
    input: target.extend({ state: z.enum(THREAD_STATES).optional(), since }),
    output: z.object({
      items: z.array(thread),
      removedIds: z.array(id).describe('With `since`: threads that were deleted, or have left `state`'),
      revision,
    }),
    cli: { columns: ['id', 'state', 'orphaned', 'quote', 'text'] },
  },
  get: {
    route: 'GET /resources/{id}/threads/{threadId}',
    summary: 'Show a thread with its comments',
    input: ofThread,
    output: thread,
  },
  add: {
    route: 'POST /resources/{id}/threads',
    summary: 'Start a thread on a passage of a document or a cell of a notebook',
    input: target.extend({ body, ...locator.shape, key }),
    output: thread,
    cli: { args: ['body'] },
  },
  reply: {
    route: 'POST /resources/{id}/threads/{threadId}/comments',
    summary: 'Reply in a thread',
    input: ofThread.extend({ body, key }),
    output: writing,
    cli: { args: ['body'] },
  },
  edit: {
    route: 'PATCH /resources/{id}/comments/{commentId}',
    summary: 'Change a comment of your own',
    input: ofComment.extend({ body }),
    output: writing,
    cli: { args: ['body'] },
  },
  delete: {
    route: 'DELETE /resources/{id}/comments/{commentId}',
    summary: 'Delete a comment of your own. A thread goes with its last comment',
    input: ofComment,
    output: done,
  },
  accept: {
    route: 'POST /resources/{id}/threads/{threadId}/accept',
    summary: 'Accept an open thread, which in a document records a decision',
    input: ofThread,
    output: thread,
  },
  dismiss: {
    route: 'POST /resources/{id}/threads/{threadId}/dismiss',
    summary: 'Close an open thread without a decision',
    input: ofThread,
    output: thread,
  },
  reopen: {
    route: 'POST /resources/{id}/threads/{threadId}/reopen',
    summary: 'Open an accepted or dismissed thread again',
    input: ofThread,
    output: thread,
  },
});

const message = writing.extend({
  position: z.int().describe('Rises with each message of a chat'),
  assistant: z
    .object({ id, name: z.string(), chatId: id.optional().describe('The chat that shows its work') })
    .nullable()
    .describe('The assistant that wrote it, acting for `author`'),
  revision: z.int(),
});
export type ChatMessage = z.infer<typeof message>;

const room = z.object({ id: idOf('document') });
const unread = z.object({
  unread: z.int().describe("How many of others' messages you have not read"),
  readUpTo: z.int().describe('The position of the last message that you have read'),
});
export type Unread = z.infer<typeof unread>;

const chat = noun('chat', {
  list: {
    route: 'GET /documents/{id}/chat',
    summary: "List the messages of a document's chat, newest first",
    input: room.extend({ ...pageFields, since }),
    output: pageOf(message).extend({ revision, ...unread.shape }),
    cli: { columns: ['id', 'createdAt', 'author', 'text'] },
  },
  send: {
    route: 'POST /documents/{id}/chat',
    summary: "Send a message to a document's chat",
    input: room.extend({ body, key }),
    output: message,
    cli: { args: ['body'] },
  },
  delete: {
    route: 'DELETE /documents/{id}/chat/{messageId}',
    summary: 'Delete a message of your own',
    input: room.extend({ messageId: id.describe("The message's id") }),
    output: done,
  },
  markRead: {
    route: 'POST /documents/{id}/chat/read',
    summary: 'Mark the messages of a chat as read',
    input: room.extend({
      upTo: z.int().min(0).optional().describe('A position; every message unless given'),
    }),
    output: unread,
  },
});

export const commentOperations = { comments, chat };
