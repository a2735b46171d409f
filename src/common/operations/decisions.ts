import * as z from 'zod';
import {
  MAX_ANSWER_LENGTH,
  MAX_LINKED_BLOCKS,
  MAX_OPTION_LENGTH,
  MAX_OPTIONS,
  MAX_PROMPT_LENGTH,
  QUESTION_KINDS,
} from '../decisions/limits.ts';
import { LINK_STATES } from '../decisions/links.ts';
import { place } from './blocks.ts';
import { noun } from './contract.ts';
import { id, idOf, listOf, person, timestamp, via } from './fields.ts';

function text(maxLength: number): z.ZodString {
  return z
    .string()
    .trim()
    .max(maxLength)
    .refine((value) => !value.includes('\0'), 'must not hold a NUL character');
}

const label = text(MAX_OPTION_LENGTH).min(1, 'must not be empty');
const option = z.object({ label, description: text(MAX_PROMPT_LENGTH).default('') });
const answer = z.object({ choices: z.array(z.string()), text: z.string() });

const linkedBlock = z.object({
  id: id.describe('The block that was linked'),
  digest: z.string().describe('Its digest then'),
  unique: z.boolean().describe('Whether no other block said the same then'),
  excerpt: z.string().describe('How it began then'),
  blockId: id.nullable().describe('The block that it is now; null if none can be told to be'),
  edited: z.boolean().describe('Whether it has been edited since'),
});

const decision = z.object({
  id,
  source: z.enum(['question', 'comment']),
  sourceId: id.describe("The question's or the comment thread's id"),
  subject: z.string().describe('The question, or the passage that was commented on'),
  answer: answer.describe('What was submitted, or what the accepted thread said'),
  decidedBy: person,
  decidedAt: timestamp,
  reopenedBy: person
    .nullable()
    .describe('Who reopened the matter, after which the decision no longer stands'),
  reopenedAt: timestamp.nullable(),
  link: z
    .enum(LINK_STATES)
    .describe('`empty`: it changes no prose, on purpose. `orphaned`: none of its blocks can be found'),
  blocks: z.array(linkedBlock),
});
export type Decision = z.infer<typeof decision>;

const question = z.object({
  id,
  kind: z.enum(QUESTION_KINDS),
  prompt: z.string(),
  context: z.string(),
  options: z.array(z.object({ label: z.string(), description: z.string() })),
  state: z.enum(['open', 'answered', 'withdrawn']),
  askedBy: person.extend({ via }),
  askedAt: timestamp,
  draft: answer.describe('The shared answer that has not been submitted'),
  decision: decision.pick({ id: true, answer: true, decidedBy: true, decidedAt: true }).nullable(),
});
export type Question = z.infer<typeof question>;

const inDocument = z.object({ id: idOf('document') });
const onQuestion = inDocument.extend({ questionId: id.describe("The question's id") });

const answerFields = {
  choices: z.array(label).max(MAX_OPTIONS).optional().describe('Labels of options'),
  text: text(MAX_ANSWER_LENGTH).optional().describe('The answer in words, or a note beside the choices'),
};

const questions = noun('questions', {
  ask: {
    route: 'POST /documents/{id}/questions',
    summary: 'Ask the team a question, as a card in the text of a document',
    input: inDocument.extend({
      prompt: text(MAX_PROMPT_LENGTH).min(1, 'must not be empty'),
      context: text(MAX_ANSWER_LENGTH).default('').describe('What someone must know to answer'),
      kind: z.enum(QUESTION_KINDS).optional().describe('`single` if there are options, else `text`'),
      options: z
        .array(z.union([label, option]))
        .max(MAX_OPTIONS)
        .default([])
        .describe('Each a label, or a label and a description'),
      ...place,
    }),
    output: question,
    cli: { args: ['prompt'] },
  },
  list: {
    route: 'GET /documents/{id}/questions',
    summary: "List a document's questions, oldest first, whether or not their cards are still in the text",
    input: inDocument,
    output: listOf(question),
    cli: { columns: ['id', 'state', 'prompt', 'askedBy', 'askedAt'] },
  },
  draft: {
    route: 'PATCH /documents/{id}/questions/{questionId}/draft',
    summary: 'Change the shared draft of an answer, without deciding',
    input: onQuestion.extend(answerFields),
    output: question,
  },
  answer: {
    route: 'POST /documents/{id}/questions/{questionId}/answer',
    summary: 'Record a decision: the answer given, or else the shared draft. The first to do so wins',
    input: onQuestion.extend(answerFields),
    output: question,
  },
  withdraw: {
    route: 'POST /documents/{id}/questions/{questionId}/withdraw',
    summary: 'Close a question without deciding it',
    input: onQuestion,
    output: question,
  },
  reopen: {
    route: 'POST /documents/{id}/questions/{questionId}/reopen',
    summary: 'Open a question again. Its decision stays on record, marked as reopened',
    input: onQuestion,
    output: question,
  },
});

const decisions = noun('decisions', {
  list: {
    route: 'GET /documents/{id}/decisions',
    summary: 'List who decided what in a document, and when, oldest first',
    input: inDocument,
    output: listOf(decision),
    cli: { columns: ['id', 'subject', 'answer', 'decidedBy', 'decidedAt', 'link'] },
  },
  link: {
    route: 'PUT /documents/{id}/decisions/{decisionId}/blocks',
    summary: 'Say which blocks a decision led to. None means that it changes no prose',
    input: inDocument.extend({
      decisionId: id.describe("The decision's id"),
      blockIds: z.array(id).max(MAX_LINKED_BLOCKS).describe('Ids of top-level blocks'),
    }),
    output: decision,
  },
});

export const decisionOperations = { questions, decisions };
