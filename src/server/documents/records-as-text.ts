// Questions, decisions and evidence as ordinary blocks, for a file that is read outside Aether.
import { Fragment, type Node } from '@tiptap/pm/model';
import type { Answer } from '../../common/decisions/answers.ts';
import { type NodeName, nameOf, schema } from '../../common/documents/schema.ts';
import type { Decision, Question } from '../../common/operations/decisions.ts';
import type { Evidence } from '../../common/operations/evidence.ts';
import { operations } from '../../common/operations/index.ts';
import { isNumeric } from '../../common/results/columns.ts';
import { countOf } from '../../common/words.ts';
import type { Call, Registry } from '../platform/index.ts';

const ROWS_WRITTEN = 20;
const CELL_CHARACTERS = 200;
const STATE_WORDS = { open: 'Open.', answered: 'Decided.', withdrawn: 'Withdrawn.' };

/** A card becomes a quote of its record. Decisions that stand and have no card in the text follow at the end. */
export async function withRecordsAsText(
  registry: Registry,
  call: Call<{ id: string }>,
  blocks: Node[],
): Promise<Node[]> {
  const target = { id: call.input.id };
  const carded = new Set(blocks.flatMap(cardsIn));
  const written = new Map<string, Node>();
  for (const question of (await registry.callWithin(call, operations.questions.list, target)).items)
    written.set(`question ${question.id}`, questionQuote(question, signedOutcome(question)));
  for (const evidence of (await registry.callWithin(call, operations.evidence.list, target)).items) {
    if (!carded.has(`evidence ${evidence.id}`)) continue;
    const page = { id: evidence.pin.result.id, limit: ROWS_WRITTEN };
    const { rows } = await registry.callWithin(call, operations.results.rows, page);
    written.set(`evidence ${evidence.id}`, evidenceQuote(evidence, rows));
  }
  const others = (await registry.callWithin(call, operations.decisions.list, target)).items
    .filter(({ sourceId, reopenedAt }) => !reopenedAt && !carded.has(`question ${sourceId}`))
    .map(decisionQuote);
  const heading = others.length > 0 ? [block('heading', [schema.text('Decisions')], { level: 2 })] : [];
  return [...blocks.map((each) => replaceCards(each, written)), ...heading, ...others];
}

/** For readers outside the org: a question's card becomes a quote that names nobody. */
export function withUnsignedQuestions(blocks: Node[], questions: Question[]): Node[] {
  const quotes = questions.map((question): [string, Node] => [
    `question ${question.id}`,
    questionQuote(question, STATE_WORDS[question.state]),
  ]);
  const written = new Map(quotes);
  return blocks.map((each) => replaceCards(each, written));
}

function cardKey(node: Node): string | undefined {
  return node.attrs.ref === undefined ? undefined : `${nameOf(node)} ${node.attrs.ref}`;
}

function cardsIn(node: Node): string[] {
  const key = cardKey(node);
  if (key) return [key];
  return node.isTextblock ? [] : node.children.flatMap(cardsIn);
}

/** A card of another document's record stays as it is. */
function replaceCards(node: Node, written: Map<string, Node>): Node {
  const key = cardKey(node);
  if (key) return written.get(key) ?? node;
  if (node.isTextblock || node.isLeaf) return node;
  return node.copy(Fragment.from(node.children.map((child) => replaceCards(child, written))));
}

function signedOutcome({ state, askedBy, askedAt, decision }: Question): string {
  return decision
    ? `Decided by ${decision.decidedBy.name} on ${timeOf(decision.decidedAt)}.`
    : `${STATE_WORDS[state]} Asked by ${askedBy.name} on ${timeOf(askedAt)}.`;
}

function questionQuote({ prompt, context, options, decision }: Question, outcome: string): Node {
  const items = options.map(({ label, description }) =>
    block('listItem', paragraphs(description ? `${label}: ${description}` : label), {
      checked: decision?.answer.choices.includes(label) ?? false,
    }),
  );
  return block('blockquote', [
    ...paragraphs(`Question: ${prompt}`, 'bold'),
    ...paragraphs(context),
    ...(items.length > 0 ? [block('bulletList', items)] : []),
    ...paragraphs(decision?.answer.text ? `Answer: ${decision.answer.text}` : ''),
    ...paragraphs(outcome, 'italic'),
  ]);
}

function decisionQuote({ source, subject, answer, decidedBy, decidedAt }: Decision): Node {
  const [title, verb] =
    source === 'comment' ? [`Comment on “${subject}”`, 'Accepted'] : [`Question: ${subject}`, 'Decided'];
  return block('blockquote', [
    ...paragraphs(title, 'bold'),
    ...answerParagraphs(answer),
    ...paragraphs(`${verb} by ${decidedBy.name} on ${timeOf(decidedAt)}.`, 'italic'),
  ]);
}

function answerParagraphs({ choices, text }: Answer): Node[] {
  return [...paragraphs(choices.join(', ')), ...paragraphs(text)];
}

function evidenceQuote({ title, pin: { result, sql, runBy } }: Evidence, rows: unknown[][]): Node {
  const aligns = result.columns.map(({ kind }) => (isNumeric(kind) ? 'right' : null));
  const rowOf = (values: unknown[]): Node =>
    block(
      'tableRow',
      values.map((value, index) =>
        block('tableCell', [block('paragraph', words(cellText(value)))], { align: aligns[index] }),
      ),
    );
  const total = countOf(result.rowCount, 'row');
  const extent = rows.length < result.rowCount ? `The first ${rows.length} of ${total}` : total;
  const cut = result.cut ? ', where the result was cut off' : '';
  return block('blockquote', [
    ...paragraphs(`Evidence: ${title}`, 'bold'),
    block('codeBlock', words(sql), { info: result.sql ? 'sql' : 'js' }),
    block('table', [result.columns.map(({ name }) => name), ...rows].map(rowOf)),
    ...paragraphs(`${extent}${cut}. Run by ${runBy.name} on ${timeOf(result.createdAt)}.`, 'italic'),
  ]);
}

function cellText(value: unknown): string {
  const text = value === null ? 'NULL' : String(value);
  const characters = [...text.slice(0, 4 * CELL_CHARACTERS).replace(/\s+/g, ' ')];
  const isCut = characters.length > CELL_CHARACTERS || text.length > 4 * CELL_CHARACTERS;
  return characters.slice(0, CELL_CHARACTERS).join('') + (isCut ? '…' : '');
}

function timeOf(iso: string): string {
  return `${iso.slice(0, 10)} at ${iso.slice(11, 16)} UTC`;
}

/** One for each line that says something. */
function paragraphs(text: string, mark?: 'bold' | 'italic'): Node[] {
  return text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean)
    .map((line) => block('paragraph', [schema.text(line, mark && [schema.mark(mark)])]));
}

function words(text: string): Node[] {
  return text ? [schema.text(text)] : [];
}

function block(name: NodeName, children: Node[], attrs?: Record<string, unknown>): Node {
  return schema.nodes[name].create(attrs, children);
}
