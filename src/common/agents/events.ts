// What an agent did and how it stands, in one form whichever program it is. Transcript events are stored as
// they are, so they only ever gain kinds and optional fields.
import * as z from 'zod';

const id = z.string().max(500);
const text = z.string();

const toolKind = z.enum(['read', 'edit', 'search', 'execute', 'fetch', 'other']);
export type ToolKind = z.infer<typeof toolKind>;

const fileDiff = z.object({ path: text, patch: text.describe('Hunks in the unified format') });
export type FileDiff = z.infer<typeof fileDiff>;

export const transcriptEvent = z.discriminatedUnion('type', [
  z
    .object({ type: z.literal('prompt'), id, text })
    .describe('The task or a message. It waits until a turn starts for it'),
  z.object({
    type: z.literal('turn'),
    state: z.enum(['started', 'finished', 'interrupted', 'failed']),
    promptId: id.optional().describe('What it starts for'),
  }),
  z
    .object({ type: z.enum(['message', 'thought']), id, text })
    .describe('Markdown. It continues the event before it, if that has the same type and id'),
  z
    .object({
      type: z.literal('tool'),
      id,
      title: text.optional(),
      kind: toolKind.optional(),
      status: z.enum(['pending', 'in_progress', 'completed', 'failed']).optional(),
      input: text.optional(),
      output: text.optional(),
      diffs: z.array(fileDiff).optional(),
    })
    .describe("Its fields replace those of the turn's earlier tool events with that id"),
  z.object({
    type: z.literal('plan'),
    steps: z.array(z.object({ text, status: z.enum(['pending', 'in_progress', 'completed']) })),
  }),
  z.object({
    type: z.literal('permission'),
    id,
    toolId: id,
    options: z.array(z.object({ id, name: text, allows: z.boolean(), always: z.boolean() })),
  }),
  z
    .object({ type: z.literal('answer'), id, optionId: id.nullable(), by: text.nullable() })
    .describe('To the permission request with that id; null if it was withdrawn'),
  z.object({ type: z.literal('notice'), level: z.enum(['info', 'error']), text }),
]);
export type TranscriptEvent = z.infer<typeof transcriptEvent>;
export type EventOf<Type> = TranscriptEvent & { type: Type };

const cause = z.enum(['input', 'permission', 'login', 'limit', 'error', 'silence']);
export type Cause = z.infer<typeof cause>;

/** It goes into a command line, where it must not be taken for an option. */
const conversationId = id.regex(/^[^-\p{Cc}]\P{Cc}*$/u);

const agentSignal = z.discriminatedUnion('type', [
  z.object({ type: z.literal('waiting'), cause, detail: text }),
  z.object({ type: z.literal('working') }),
  /** On top of what was reported before. */
  z.object({ type: z.literal('cost'), usd: z.number().positive().max(100_000) }),
  z.object({ type: z.literal('summary'), text }),
  z.object({ type: z.literal('conversation'), id: conversationId }),
  /** Why the agent is about to exit with an error. */
  z.object({ type: z.literal('failure'), detail: text }),
]);

export const agentEvent = z.union([transcriptEvent, agentSignal]);
export type AgentEvent = z.infer<typeof agentEvent>;
