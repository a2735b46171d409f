import * as z from 'zod';
import { RESOURCE_TYPES } from '../access/actions.ts';
import { noun } from './contract.ts';
import { done, id, pageFields, pageOf, person, timestamp } from './fields.ts';

const inboxItem = z.object({
  id,
  kind: z.enum([
    'shared',
    'access_requested',
    'run_finished',
    'run_failed',
    'run_needs_attention',
    'run_offered',
    'chat_waiting',
    'chat_failed',
    'budget_warning',
    'budget_spent',
    'mirror_rewritten',
    'mentioned',
    'commented',
    'replied',
    'mission_needs_you',
    'schedule_finished',
    'schedule_failed',
    'schedule_paused',
    'schedule_unsent',
    'schedule_behind',
    'schedule_proposed',
    'question_asked',
    'question_answered',
  ]),
  actor: person.nullable().describe('Who shared, wrote, or asks for access'),
  resource: z.object({ id, type: z.enum(RESOURCE_TYPES), name: z.string() }),
  note: z.string().nullable(),
  place: z.string().nullable().describe("Where in the resource, as the query string of its page's address"),
  createdAt: timestamp,
  read: z.boolean(),
});
export type InboxItem = z.infer<typeof inboxItem>;

const inbox = noun('inbox', {
  list: {
    route: 'GET /inbox',
    summary: 'List what needs you, newest first',
    input: z.object(pageFields),
    output: pageOf(inboxItem).extend({ unread: z.int() }),
  },
  markRead: {
    route: 'POST /inbox/read',
    summary: 'Mark items as read',
    input: z.object({ ids: z.array(id).max(500).optional().describe('Every item unless given') }),
    output: done,
  },
  requestAccess: {
    route: 'POST /resources/{id}/request-access',
    summary: "Ask a resource's owner for access. The answer is the same whether or not it exists",
    input: z.object({
      id: id.describe("The resource's id"),
      note: z.string().trim().max(500).optional().describe('Why you need it'),
    }),
    output: done,
  },
});

export const inboxOperations = { inbox };
