// What a document keeps beside its text. Answering a question and accepting a comment are for people alone.
import * as z from 'zod';
import { actorName } from '../../common/access/actors.ts';
import { chartSettings } from '../../common/charts/settings.ts';
import { THREAD_STATES } from '../../common/comments/states.ts';
import { summaryOf } from '../../common/decisions/answers.ts';
import { AetherError, notFound } from '../../common/errors.ts';
import { place } from '../../common/operations/blocks.ts';
import type { Thread } from '../../common/operations/comments.ts';
import type { Decision, Question } from '../../common/operations/decisions.ts';
import { id, name } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import { shortened } from '../../common/words.ts';
import { defineTool } from './define.ts';
import { inputsOf } from './queries.ts';
import { pageText, resultText, writingText } from './text.ts';
import { type Tool, timeoutField } from './tool.ts';

const { comments, decisions, evidence, questions, results } = operations;

const ROWS_SHOWN = 10;
const ROWS_READ = 50;
const LONGEST_SQL = 4000;
const offset = z.int().min(0).default(0).describe('To go on in a long list');

const askTeam = defineTool({
  name: 'ask_team',
  title: 'Ask the team',
  description:
    'Puts a question in a document, as a card that its editors answer together. It does not wait: the answer becomes a decision, which list_decisions shows.',
  effect: 'write',
  losesNothing: true,
  input: z.object({
    document_id: id,
    question: z.string().describe('One choice, in one sentence'),
    context: z.string().optional().describe('What someone must know to answer, in plain text'),
    options: z
      .array(
        z.object({
          label: z.string(),
          description: z.string().optional().describe('What it gains and costs'),
        }),
      )
      .optional()
      .describe('None, for an answer in words'),
    multiple: z.boolean().optional().describe('Whether several options may be chosen'),
    ...place,
  }),
  async run({ document_id: id, question: prompt, multiple, ...rest }, { call }) {
    const asked = await call(questions.ask, { id, prompt, kind: multiple ? 'multiple' : undefined, ...rest });
    return `Question ${asked.id} is in the document, and open.`;
  },
});

const listDecisions = defineTool({
  name: 'list_decisions',
  title: 'List decisions',
  description:
    "Lists a document's decisions (answered questions and accepted comments) and its open questions. A decision is `pending` until it is linked to the blocks that it led to, and `orphaned` if those are gone. These come first.",
  effect: 'read',
  input: z.object({ document_id: id, offset }),
  async run({ document_id: id, offset }, { call }) {
    const made = (await call(decisions.list, { id })).items;
    const open = (await call(questions.list, { id })).items.filter(({ state }) => state === 'open');
    const needsWork = ({ link, reopenedAt }: Decision): boolean =>
      !reopenedAt && (link === 'pending' || link === 'orphaned');
    const entries = [
      ...made.filter(needsWork).map(decisionText),
      ...open.map(questionText),
      ...made.filter((decision) => !needsWork(decision)).map(decisionText),
    ];
    return pageText(entries, offset);
  },
});

function decisionText(decision: Decision): string {
  const { id, source, sourceId, subject, answer, decidedBy, reopenedBy, link, blocks } = decision;
  const state = reopenedBy ? `reopened by ${reopenedBy.name}, so it no longer stands` : link;
  const linked = blocks.flatMap(({ blockId, edited }) =>
    blockId ? blockId + (edited ? ' (edited since)' : '') : [],
  );
  return [
    `Decision ${id} (${state}), by ${decidedBy.name}`,
    `${source === 'question' ? 'Question' : 'Passage of thread'} ${sourceId}: ${subject}`,
    `Decided: ${summaryOf(answer)}`,
    ...(linked.length > 0 ? [`Blocks: ${linked.join(', ')}`] : []),
  ].join('\n');
}

function questionText({ id, prompt, options, askedBy }: Question): string {
  const asked = `Open question ${id}, by ${actorName(askedBy.name, askedBy.via)}: ${prompt}`;
  return [asked, ...options.map(({ label }) => `- ${label}`)].join('\n');
}

const linkDecision = defineTool({
  name: 'link_decision',
  title: 'Link a decision',
  description:
    'Records which blocks a decision led to, in place of any earlier link. Edit first, then link. No blocks means that it deliberately changes no text.',
  effect: 'write',
  input: z.object({ document_id: id, decision_id: id, block_ids: z.array(id) }),
  async run({ document_id: id, decision_id: decisionId, block_ids: blockIds }, { call }) {
    return decisionText(await call(decisions.link, { id, decisionId, blockIds }));
  },
});

const listComments = defineTool({
  name: 'list_comments',
  title: 'Read comments',
  description: "Lists a document's comment threads in the order of its text, each with its passage.",
  effect: 'read',
  input: z.object({ document_id: id, state: z.enum(THREAD_STATES).default('open'), offset }),
  async run({ document_id: id, state, offset }, { call }) {
    return pageText((await call(comments.list, { id, state })).items.map(threadText), offset);
  },
});

function threadText({ id, quote, orphaned, comments }: Thread): string {
  const heading = `Thread ${id} on ${JSON.stringify(quote)}${orphaned ? ', which is no longer in the text' : ''}`;
  return [heading, ...comments.filter(({ deleted }) => !deleted).map(writingText)].join('\n');
}

const addComment = defineTool({
  name: 'add_comment',
  title: 'Comment',
  description: 'Replies in a thread of a document, or starts one on a passage. Only people close threads.',
  effect: 'write',
  losesNothing: true,
  input: z.object({
    document_id: id,
    text: z.string().describe('Plain text'),
    thread_id: id.optional().describe('To reply'),
    quote: z.string().optional().describe('To start a thread: the passage as it reads, without Markdown'),
    block_id: id.optional().describe('The block to look for the quote in'),
  }),
  async run({ document_id: id, text: body, thread_id: threadId, quote, block_id: block }, { call }) {
    if (!threadId) return `Started thread ${(await call(comments.add, { id, body, quote, block })).id}.`;
    await call(comments.reply, { id, threadId, body });
    return 'Replied.';
  },
});

const pinEvidence = defineTool({
  name: 'pin_evidence',
  title: 'Pin evidence',
  description:
    "Puts a result in a document, as a card with its rows and SQL that can be refreshed: that of read-only `sql`, or of a notebook's cell. Every reader of the document can then see all its rows, so try the query first, and pin an aggregate.",
  effect: 'write',
  losesNothing: true,
  readsData: true,
  input: z.object({
    document_id: id,
    title: name.describe('What it shows'),
    sql: z.string().optional(),
    connector_id: id.optional().describe('For sql; without it, DuckDB over uploaded files'),
    chart: chartSettings.optional().describe('For sql; a table unless given'),
    notebook_id: id.optional(),
    cell_id: id.optional().describe("With notebook_id, in place of sql: a cell's id or name"),
    ...place,
    ...timeoutField,
  }),
  async run(input, { call }) {
    const { document_id: id, connector_id: connectorId, notebook_id: notebookId, cell_id: cellId } = input;
    const { sql, chart, title, after, before } = input;
    const card = { id, title, after, before };
    if (sql ? cellId : !notebookId || !cellId)
      throw new AetherError('invalid_input', 'Give either sql, or notebook_id and cell_id.');
    const { tables } = sql && !connectorId ? await inputsOf(call, sql, notebookId) : {};
    const { pin } = sql
      ? await call(evidence.pinQuery, { ...card, sql, connectorId, tables, chart })
      : await call(evidence.pin, { ...card, notebookId: notebookId as string, cellId: cellId as string });
    const { rows } = await call(results.rows, { id: pin.result.id, limit: ROWS_SHOWN });
    return `Pinned.\n${resultText(pin.result, rows)}`;
  },
});

const readEvidence = defineTool({
  name: 'read_evidence',
  title: 'Read evidence',
  description:
    'Shows what an <Evidence> card of a document holds: its title, its SQL and its first rows, as they were pinned. Nothing is run.',
  effect: 'read',
  readsData: true,
  input: z.object({ document_id: id, evidence_id: id.describe('The id in the card') }),
  async run({ document_id: id, evidence_id }, { call }) {
    const found = (await call(evidence.list, { id })).items.find((item) => item.id === evidence_id);
    if (!found) throw notFound('evidence');
    const { result, sql, pinnedBy, pinnedAt } = found.pin;
    const { rows } = await call(results.rows, { id: result.id, limit: ROWS_READ });
    return [
      `${JSON.stringify(found.title)}, pinned by ${actorName(pinnedBy.name, pinnedBy.via)} at ${pinnedAt}`,
      shortened(sql, LONGEST_SQL),
      resultText(result, rows),
    ].join('\n');
  },
});

export const DOCUMENT_RECORD_TOOLS: Tool[] = [
  askTeam,
  listDecisions,
  linkDecision,
  listComments,
  addComment,
  pinEvidence,
  readEvidence,
];
