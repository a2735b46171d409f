import * as z from 'zod';
import type { ResourceType } from '../access/actions.ts';
import { ERROR_STATUS, type ErrorCode } from '../errors.ts';

/** What an id points at. The CLI reads it to accept a name in place of the id. */
export type Referent =
  ResourceType | 'resource' | 'member' | 'group' | 'subject' | 'token' | 'key' | 'warehouse' | 'user' | 'org';

/** An id that nothing has is a 404, not a 400, so only its length is checked. */
export const id = z.string().min(1).max(64);

export function idOf(referent: Referent): z.ZodString {
  return id.meta({ description: `The ${referent}'s id`, refersTo: referent });
}

export const MAX_NAME_LENGTH = 200;

export const name = z
  .string()
  .trim()
  .min(1, 'must not be empty')
  .max(MAX_NAME_LENGTH)
  .refine((text) => !/\p{Cc}/u.test(text), 'must be one line, without control characters');

/** A moment, as ISO 8601 in UTC. */
export const timestamp = z.iso.datetime();

export const person = z.object({ id, name: z.string(), email: z.string() });
export type Person = z.infer<typeof person>;

export const done = z.object({ ok: z.literal(true) });
export const DONE = { ok: true } as const;

/** An error, as a part of an answer. */
export const failure = z.object({
  code: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]),
  message: z.string(),
  remedy: z.string().optional(),
  details: z.record(z.string(), z.unknown()).optional(),
});

export const noInput = z.object({});

export const pageFields = {
  limit: z.int().min(1).max(500).default(100).describe('How many to list'),
  cursor: z.string().max(1000).optional().describe('`nextCursor` of the page before'),
};

export function listOf<Item extends z.ZodType>(item: Item): z.ZodObject<{ items: z.ZodArray<Item> }> {
  return z.object({ items: z.array(item) });
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; nextCursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

export const via = z.string().optional().describe('The assistant or MCP client that acted for the member');
