import * as z from 'zod';
import { LINKABLE_TYPES } from '../links/paths.ts';
import { noun } from './contract.ts';
import { done, id, idOf, listOf, noInput, pageFields, pageOf, person, timestamp } from './fields.ts';

const link = z.object({
  id,
  url: z.string().nullable().describe('Null unless you could make such a link yourself'),
  resource: z.object({ id, type: z.enum(LINKABLE_TYPES), name: z.string() }),
  chart: z
    .object({ id, title: z.string() })
    .nullable()
    .describe('The cell or widget of an embed, as it was called then; null for a link to the whole page'),
  state: z
    .enum(['active', 'expired', 'turned_off', 'maker_lost_access'])
    .describe('Only an `active` link opens'),
  createdBy: person,
  createdAt: timestamp,
  expiresAt: timestamp.nullable(),
});
export type Link = z.infer<typeof link>;

const policy = z.object({ allowed: z.boolean().describe("Whether the org's links open, and can be made") });

const links = noun('links', {
  create: {
    route: 'POST /resources/{id}/links',
    summary: 'Make a link that opens a notebook, document or dashboard for anyone, or an embed of one chart',
    input: z.object({
      id: idOf('resource'),
      chart: z
        .string()
        .min(1)
        .max(200)
        .optional()
        .describe("To embed one chart: a cell's id or name, or a widget's id or title"),
      expiresInDays: z.int().min(1).max(3650).optional().describe('It never expires unless given'),
    }),
    output: link,
  },
  list: {
    route: 'GET /resources/{id}/links',
    summary: 'List the public links and embeds of a notebook, document or dashboard',
    input: z.object({ id: idOf('resource') }),
    output: listOf(link),
    cli: { columns: ['id', 'state', 'createdBy', 'expiresAt', 'url'] },
  },
  listAll: {
    route: 'GET /links',
    summary: "List all the org's public links and embeds, newest first",
    input: z.object(pageFields),
    output: pageOf(link),
    cli: { columns: ['id', 'resource', 'state', 'createdBy', 'expiresAt'] },
  },
  revoke: {
    route: 'DELETE /links/{id}',
    summary: 'End a public link or an embed for good',
    input: z.object({ id: id.describe("The link's id") }),
    output: done,
  },
  policy: {
    route: 'GET /link-policy',
    summary: 'Say whether the org allows public links',
    input: noInput,
    output: policy,
  },
  setPolicy: {
    route: 'PUT /link-policy',
    summary: 'Allow public links in the org, or stop them all',
    input: policy,
    output: policy,
  },
});

export const linkOperations = { links };
