import * as z from 'zod';
import { MAX_MAIL_LENGTH } from '../coordination/limits.ts';
import { noun } from './contract.ts';
import { id, idOf, pageFields, pageOf, timestamp } from './fields.ts';

const mailItem = z.object({
  id,
  kind: z.enum(['message', 'question', 'reply', 'warning', 'report', 'blocked']),
  from: z.string().describe('A task, a run, a person or Aether'),
  to: z.string(),
  text: z.string(),
  options: z.array(z.string()),
  sentAt: timestamp,
  acknowledged: z.boolean(),
  open: z.boolean().describe('Whether it is a question that waits for a person'),
});
export type MailItem = z.infer<typeof mailItem>;

const mail = noun('mail', {
  list: {
    route: 'GET /runs/{id}/mail',
    summary:
      'List what a run has sent, asked, reported and been sent through its helper command, newest first',
    input: z.object({ id: idOf('run'), ...pageFields }),
    output: pageOf(mailItem),
    cli: { columns: ['id', 'kind', 'from', 'to', 'open', 'text'] },
  },
  answer: {
    route: 'POST /runs/{id}/mail/{mailId}/answer',
    summary: "Answer a run's question. The first answer stands",
    input: z.object({
      id: idOf('run'),
      mailId: id.describe("The question's id"),
      text: z.string().trim().min(1).max(MAX_MAIL_LENGTH),
    }),
    output: mailItem,
    cli: { args: ['text'] },
  },
});

export const mailOperations = { mail };
