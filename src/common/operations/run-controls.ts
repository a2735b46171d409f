// What people do to a run between its launch and its deletion.
import * as z from 'zod';
import { id, idOf, listOf, person, timestamp } from './fields.ts';

const MAX_MESSAGE_LENGTH = 100_000;

export function hasNoNul(text: string): boolean {
  return !text.includes('\0');
}

/** Text for an agent to read. */
export function prompt(maxLength: number): z.ZodString {
  return z
    .string()
    .max(maxLength)
    .refine((text) => text.trim() !== '', 'must not be empty')
    .refine(hasNoNul, 'must not hold a NUL character');
}

export const idempotencyKey = z.string().min(1).max(200).refine(hasNoNul, 'must not hold a NUL character');

export const timeLimitSeconds = z
  .int()
  .min(1)
  .max(30 * 86_400);

export const message = z.object({
  id,
  sender: person,
  text: z.string(),
  createdAt: timestamp,
  deliveredAt: timestamp.nullable().describe('Null while it waits for the agent'),
});
export type RunMessage = z.infer<typeof message>;

const target = z.object({ id: idOf('run') });

export const messageVerbs = {
  message: {
    route: 'POST /runs/{id}/messages',
    summary: 'Send the agent a message. It is kept until the agent can take it, and resumes a finished run',
    input: target.extend({
      text: prompt(MAX_MESSAGE_LENGTH),
      idempotencyKey: idempotencyKey.optional().describe('Sending again with the same key sends nothing'),
    }),
    output: message,
    cli: false,
  },
  messages: {
    route: 'GET /runs/{id}/messages',
    summary: "List a run's latest messages, oldest first",
    input: target.extend({ limit: z.int().min(1).max(500).default(100).describe('How many to list') }),
    output: listOf(message),
    cli: { columns: ['sender', 'text', 'createdAt', 'deliveredAt'] },
  },
} as const;
