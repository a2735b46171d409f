import * as z from 'zod';
import { estimate, loggedEvent, textFile, usage } from '../chats/events.ts';
import { MAX_FILES, MAX_FILES_LENGTH, MAX_IMAGES, MAX_MESSAGE_LENGTH } from '../chats/limits.ts';
import { noun } from './contract.ts';
import { id, idOf, listOf, name, pageFields, pageOf } from './fields.ts';
import { effort } from './models.ts';
import { resource } from './resources.ts';

const chat = resource.extend({
  assistant: z.object({ id, name: z.string() }),
  state: z.enum(['idle', 'working', 'waiting']).describe('`waiting` for an approval or an answer'),
  notebookId: id.nullable(),
  sharedWithNotebook: z.boolean().describe('Whether those who may view its notebook may view it too'),
  modelId: id.nullable().describe("Null for the assistant's own, or else the org's default"),
  effort: z.string().nullable(),
  autoApprove: z.boolean(),
  auto_approve_tools: z.boolean(),
  auto_answer_questions: z.boolean(),
  usage: usage.describe('With that of its subagents'),
  estimate: estimate.nullable(),
  head: z.int().describe('The `seq` of its last event'),
});
export type Chat = z.infer<typeof chat>;

const target = z.object({ id: idOf('chat') });
const onCall = target.extend({ callId: id.describe("The tool call's id") });

const choices = {
  modelId: id
    .nullable()
    .optional()
    .describe("A model's id or name; the assistant's own or the default if null"),
  effort: effort.nullable().optional().describe("One of the model's reasoning efforts"),
  autoApprove: z
    .boolean()
    .optional()
    .describe('Let tools act without asking, until this is turned off again'),
  sharedWithNotebook: z.boolean().optional().describe('Let whoever may view its notebook read it'),
};

const message = z.object({
  text: z.string().trim().min(1, 'must not be empty').max(MAX_MESSAGE_LENGTH),
  page: z
    .object({
      resourceId: idOf('resource'),
      cellId: id.optional().describe('The selected cell of a notebook'),
      selection: z.string().max(10_000).optional().describe('The selected text'),
    })
    .optional()
    .describe('What you have open'),
  images: z.array(z.string().max(64)).max(MAX_IMAGES).default([]).describe("Names of the chat's attachments"),
  files: z
    .array(textFile)
    .max(MAX_FILES)
    .refine(
      (files) => files.reduce((length, { text }) => length + text.length, 0) <= MAX_FILES_LENGTH,
      `must hold at most ${MAX_FILES_LENGTH} characters in all; upload larger data as a table`,
    )
    .default([])
    .describe('Text files'),
});
export type Page = z.infer<typeof message>['page'];

const wait = z.boolean().optional().describe('Answer once the turn has ended or waits for you');

const chats = noun('chats', {
  create: {
    route: 'POST /chats',
    summary: 'Start a chat with an assistant, which acts with your rights',
    input: z.object({
      assistantId: idOf('assistant').default('analyst'),
      name: name.optional().describe('Taken from its first message unless given'),
      notebookId: idOf('notebook').optional().describe('The notebook that it is about'),
      ...choices,
      auto_approve_tools: z
        .boolean()
        .default(false)
        .describe('For a chat that nobody attends: never wait for approval'),
      auto_answer_questions: z
        .boolean()
        .default(false)
        .describe('For a chat that nobody attends: tell the assistant to settle its questions itself'),
    }),
    output: chat,
  },
  list: {
    route: 'GET /chats',
    summary: 'List the chats that you may view, newest first',
    input: z.object({
      view: z.enum(['all', 'mine', 'shared']).default('all'),
      notebookId: idOf('notebook').optional(),
      ...pageFields,
    }),
    output: pageOf(chat),
    cli: { columns: ['id', 'name', 'state', 'owner', 'updatedAt'] },
  },
  get: {
    route: 'GET /chats/{id}',
    summary: 'Show a chat, with its usage and cost',
    input: target,
    output: chat,
  },
  update: {
    route: 'PATCH /chats/{id}',
    summary: "Change a chat's model, effort, auto-approve switch or sharing with its notebook",
    input: target.extend(choices),
    output: chat,
  },
  events: {
    route: 'GET /chats/{id}/events',
    summary: "List a chat's events in order. The socket at /chats/{id}?after= sends the same, live",
    input: target.extend({
      after: z.int().min(0).default(0).describe('The `seq` of the last that you have'),
    }),
    output: listOf(loggedEvent).extend({
      more: z.boolean().describe('Whether to ask again, after the last'),
    }),
  },
  send: {
    route: 'POST /chats/{id}/messages',
    summary: 'Send a message. It starts a turn, or steers the one under way',
    input: target.extend({
      ...message.shape,
      idempotencyKey: id.optional().describe('Sending again with the same key adds nothing'),
      wait,
    }),
    output: chat,
    maxBodyBytes: 4 * 1024 ** 2,
    cli: { args: ['text'] },
  },
  respond: {
    route: 'POST /chats/{id}/calls/{callId}/response',
    summary: 'Approve or refuse the tool call that a chat waits on, or answer its question',
    input: onCall.extend({
      approved: z.boolean().optional(),
      text: z
        .string()
        .trim()
        .min(1)
        .max(MAX_MESSAGE_LENGTH)
        .optional()
        .describe('The answer, or why you refuse'),
      wait,
    }),
    output: chat,
  },
  stop: {
    route: 'POST /chats/{id}/stop',
    summary: 'Stop the turn under way, and answer once it has ended',
    input: target,
    output: chat,
  },
  undo: {
    route: 'POST /chats/{id}/calls/{callId}/undo',
    summary: 'Take back the edit that a tool call made, unless someone has changed that part since',
    input: onCall,
    output: chat,
  },
});

export const chatOperations = { chats };
