import * as z from 'zod';
import { noun } from './contract.ts';
import { id, idOf, noInput, pageFields, pageOf, person, timestamp } from './fields.ts';

const outcome = z.enum(['done', 'refused', 'failed']);

const auditEntry = z.object({
  id,
  at: timestamp,
  actor: person.nullable(),
  operation: z.string(),
  outcome,
  targetId: z.string().nullable(),
  targetName: z.string().nullable(),
  adminMode: z.boolean(),
  via: z
    .object({ name: z.string(), chatId: id.optional() })
    .nullable()
    .describe('The assistant, MCP client, schedule or dashboard through which the member acted'),
  details: z.record(z.string(), z.unknown()),
});
export type AuditEntry = z.infer<typeof auditEntry>;

const moment = z.union(
  [z.iso.datetime({ offset: true }), z.iso.date()],
  'must be a date or a time, such as 2024-03-01',
);

const filter = z.object({
  actorId: idOf('member').optional(),
  targetId: idOf('resource').optional(),
  operation: z
    .string()
    .max(100)
    .optional()
    .describe('Such as `queries.execute`, or `groups` for all of a noun'),
  outcome: outcome.optional(),
  adminMode: z.boolean().optional().describe('Only what was done in admin mode, or only what was not'),
  indirect: z
    .boolean()
    .optional()
    .describe('Only what an assistant or the like did for a member, or only the rest'),
  search: z
    .string()
    .max(200)
    .optional()
    .describe("Words in the member's or target's name, or in details such as the SQL"),
  since: moment.optional().describe('A day in UTC, or a time'),
  before: moment.optional().describe('A day in UTC, or a time, which is itself left out'),
});
export type AuditFilter = z.infer<typeof filter>;

const retention = z.object({ days: z.int().nullable().describe('Null for ever') });

const audit = noun('audit', {
  list: {
    route: 'GET /audit',
    summary: 'List who did what, newest first',
    input: filter.extend(pageFields),
    output: pageOf(auditEntry),
    cli: { columns: ['at', 'actor', 'operation', 'outcome', 'targetName'] },
  },
  export: {
    route: 'GET /audit/export',
    summary: 'Download every entry that passes the filters, newest first',
    input: filter.extend({ format: z.enum(['csv', 'jsonl']).default('csv') }),
    output: 'file',
  },
  retention: {
    route: 'GET /audit/retention',
    summary: 'Show how long entries are kept',
    input: noInput,
    output: retention,
  },
  setRetention: {
    route: 'PUT /audit/retention',
    summary: 'Delete entries once they are this old. At first they are kept for ever',
    input: z.object({
      days: z.int().min(30).max(36_500).nullable().describe('At least 30; `null` for ever'),
    }),
    output: retention,
    cli: { args: ['days'] },
  },
});

export const auditOperations = { audit };
