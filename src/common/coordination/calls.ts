// What a sandbox's helper command asks of the server. The sandbox that a call comes from is its identity.
import * as z from 'zod';
import { MAX_MAIL_LENGTH } from './limits.ts';

const text = z.string().trim().min(1, 'must not be empty').max(MAX_MAIL_LENGTH);
const mailId = z.string().max(64);
const to = z.string().min(1).max(64).describe("A task's id, a run's id, `integrator` or `all`");

export const CALL_INPUTS = {
  status: z.strictObject({}),
  send: z.strictObject({ to, text }),
  inbox: z.strictObject({
    ack: z
      .array(mailId)
      .max(200)
      .default([])
      .describe('Ids of mail that you have dealt with, which is then not shown again'),
  }),
  ask: z.strictObject({
    text,
    to: to.optional().describe("A task's or a run's id; a person unless given"),
    options: z
      .array(text.max(200))
      .max(8)
      .default([])
      .describe('Likely answers, for a person to choose from'),
  }),
  reply: z.strictObject({ id: mailId.describe("The mail's id"), text }),
  report: z.strictObject({
    text,
    blocked: z.boolean().default(false).describe('You could not finish, so a person must look'),
  }),
};

export type Verb = keyof typeof CALL_INPUTS;
export type CallInput<Name extends Verb> = z.output<(typeof CALL_INPUTS)[Name]>;

export interface InboxItem {
  id: string;
  kind: string;
  from: string;
  text: string;
  inReplyTo?: string;
}
