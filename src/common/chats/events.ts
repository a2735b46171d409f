// A chat is the log of these events. They are stored, so a field added later must be optional.
import * as z from 'zod';
import { RESOURCE_TYPES } from '../access/actions.ts';
import { ERROR_STATUS, type ErrorCode } from '../errors.ts';
import { id, timestamp } from '../operations/fields.ts';

export const usage = z.object({
  inputTokens: z.int().describe('Cached ones included'),
  cachedTokens: z.int(),
  outputTokens: z.int(),
  cost: z.number().describe("In dollars, at the model's prices then"),
});
export type Usage = z.infer<typeof usage>;

export const estimate = z
  .object({
    instructions: z.int(),
    tools: z.int(),
    messages: z.int(),
    toolCalls: z.int(),
    toolResults: z.int(),
  })
  .describe('About how many of the input tokens each part of the prompt took');
export type Estimate = z.infer<typeof estimate>;

/** What a provider wants back with a part, such as the signature of its reasoning. */
const metadata = z.record(z.string(), z.record(z.string(), z.unknown())).optional();

const replyPart = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string(), metadata }),
  z.object({ type: z.literal('reasoning'), text: z.string(), metadata }),
  z.object({
    type: z.literal('call'),
    callId: id,
    tool: z.string(),
    title: z.string().optional().describe("The tool's, for people"),
    input: z.string().describe('As the model wrote it, which may not be JSON'),
    metadata,
  }),
]);
export type ReplyPart = z.infer<typeof replyPart>;
export type ToolCall = Extract<ReplyPart, { type: 'call' }>;

const approval = z.object({
  summary: z.string().describe('What would be done, in a line'),
  detail: z.string().optional().describe('The exact SQL, task or arguments'),
});
export type Approval = z.infer<typeof approval>;

const link = z.object({ id, type: z.enum(RESOURCE_TYPES), name: z.string(), cellId: id.optional() });
export type ResourceLink = z.infer<typeof link>;

const edit = z.object({
  resource: link,
  label: z.string(),
  before: z.string(),
  after: z.string(),
  undo: z
    .object({ operation: z.string(), input: z.record(z.string(), z.unknown()) })
    .describe('One call that takes it back, unless someone has changed the same part since'),
});
export type Edit = z.infer<typeof edit>;

const toolResult = z.object({
  status: z.enum(['done', 'failed', 'refused', 'timed_out', 'cancelled']),
  text: z.string().describe('What the model is told'),
  cut: z.boolean().describe('Whether the text was too long, and lacks its end'),
  edit: edit.optional(),
  links: z.array(link).optional().describe('What it made or worked on'),
});
export type ToolResult = z.infer<typeof toolResult>;

export const OUTCOMES = ['done', 'stopped', 'interrupted', 'failed', 'cut', 'step_limit'] as const;
export type Outcome = (typeof OUTCOMES)[number];

const failure = z.object({
  code: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]),
  message: z.string(),
  remedy: z.string().optional(),
});

export const textFile = z.object({ name: z.string().min(1).max(200), text: z.string() });

const event = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('message'),
    text: z.string(),
    context: z.string().optional().describe('What the model is told of the open page'),
    images: z.array(z.string()).describe("Names of the chat's attachments"),
    files: z.array(textFile),
  }),
  z.object({ type: z.literal('turn-started') }),
  z.object({
    type: z.literal('step'),
    through: z.int().describe('The model is asked, and sees the events up to this one'),
  }),
  z.object({ type: z.literal('note'), text: z.string() }).describe('What the turn has to go without'),
  z.object({ type: z.literal('retry'), reason: z.string(), waitMs: z.int() }),
  z
    .object({ type: z.literal('delta'), kind: z.enum(['text', 'reasoning']), text: z.string() })
    .describe('A piece of a reply under way. The reply replaces them all, and they leave the log'),
  z.object({
    type: z.literal('reply'),
    parts: z.array(replyPart),
    modelId: id.optional(),
    basis: z.string().optional().describe('A digest of the model, instructions and tools that it came from'),
    usage: usage.optional(),
    estimate: estimate.optional(),
  }),
  approval.extend({ type: z.literal('approval'), callId: id }),
  z.object({ type: z.literal('question'), callId: id, prompt: z.string(), options: z.array(z.string()) }),
  z.object({
    type: z.literal('response'),
    callId: id,
    approved: z.boolean().optional(),
    text: z.string().optional().describe('The answer, or why it was not approved'),
    automatic: z.boolean().optional(),
  }),
  z.object({ type: z.literal('subagents'), callId: id, chats: z.array(z.object({ id, name: z.string() })) }),
  toolResult.extend({ type: z.literal('result'), callId: id }),
  z.object({ type: z.literal('undone'), callId: id }),
  z.object({
    type: z.literal('summary'),
    text: z.string(),
    from: z.int().describe('It stands for all that the model had seen before this event'),
  }),
  z.object({ type: z.literal('turn-ended'), outcome: z.enum(OUTCOMES), error: failure.optional() }),
]);
export type ChatEvent = z.infer<typeof event>;

export const loggedEvent = z.object({ seq: z.int().describe('Rises, with gaps'), at: timestamp, event });
export type LoggedEvent = z.infer<typeof loggedEvent>;

export type EventOf<Type extends ChatEvent['type']> = Extract<ChatEvent, { type: Type }>;
