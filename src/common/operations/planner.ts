import * as z from 'zod';
import { noun } from './contract.ts';
import { id, idOf, listOf, person, timestamp } from './fields.ts';

const turn = z.object({
  id: id.describe('Once it runs, also the id of the chat that shows its work'),
  state: z.enum(['queued', 'running']),
  cause: z
    .enum(['message', 'comment', 'answers'])
    .describe('A message to @planner, an accepted comment, or the last answer to its questions'),
  request: z.string().describe('The start of what it is to do'),
  askedBy: person.describe('With whose rights it works'),
  askedAt: timestamp,
  cursor: id.nullable().describe('The block at which it last worked'),
});
export type PlannerTurn = z.infer<typeof turn>;

const inDocument = z.object({ id: idOf('document') });
const columns = ['id', 'state', 'askedBy', 'request'];

const planner = noun('planner', {
  turns: {
    route: 'GET /documents/{id}/planner/turns',
    summary: "List the Planner's turn under way in a document, then those that wait",
    input: inDocument.extend({ wait: z.boolean().default(false).describe('Answer once there are none') }),
    output: listOf(turn),
    cli: { columns },
  },
  stop: {
    route: 'POST /documents/{id}/planner/stop',
    summary: "Stop one of the Planner's turns, or take it off the queue. What it has done stays",
    input: inDocument.extend({ turnId: id.optional().describe('All of them unless given') }),
    output: listOf(turn),
    cli: { columns },
  },
});

export const plannerOperations = { planner };
