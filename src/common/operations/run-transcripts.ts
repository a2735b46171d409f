// The structured side of a run: what its agent said and did, and the ways to answer it.
import * as z from 'zod';
import { transcriptEvent } from '../agents/events.ts';
import { done, idOf } from './fields.ts';

const target = z.object({ id: idOf('run') });

const transcript = z.object({
  events: z.array(transcriptEvent),
  cursor: z.int().describe('Give it as `after` to read on'),
  more: z.boolean().describe('Whether further events are stored already'),
});
export type TranscriptPage = z.infer<typeof transcript>;

export const transcriptVerbs = {
  transcript: {
    route: 'GET /runs/{id}/transcript',
    summary: 'Read what the agent of an enhanced or built-in headless run said and did, as events',
    input: target.extend({
      after: z.int().min(0).default(0).describe("An earlier answer's `cursor`"),
      wait: z.boolean().optional().describe('If there is nothing new, wait up to 20 seconds for it'),
    }),
    output: transcript,
    cli: { columns: ['type', 'id', 'title', 'text'] },
  },
  answer: {
    route: 'POST /runs/{id}/answers',
    summary: "Answer an enhanced run's permission request. The first answer wins",
    input: target.extend({
      option: z.string().min(1).max(500).describe("An option's id, or `allow` or `reject` for this once"),
      request: z.string().min(1).max(500).optional().describe("The request's id; needed if several are open"),
    }),
    output: done,
    cli: { args: ['option'] },
  },
  interrupt: {
    route: 'POST /runs/{id}/interrupt',
    summary: "End the turn that an enhanced run's agent is taking. The run goes on",
    input: target,
    output: done,
  },
} as const;
