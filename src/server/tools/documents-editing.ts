import * as z from 'zod';
import { AetherError, hasCode } from '../../common/errors.ts';
import type { BlockOperation, EditedBlocks } from '../../common/operations/blocks.ts';
import { id } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import { countOf, shortened } from '../../common/words.ts';
import type { Answer } from '../platform/index.ts';
import { defineTool } from './define.ts';
import type { CallOperation } from './tool.ts';

const { blocks, resources } = operations;

const MOST_STEPS = 100;
const TRIES = 10;

/** One flat shape, since many models cannot follow a union. The block operations check which fields each needs. */
const step = z.strictObject({
  op: z.enum(['insert', 'substitute', 'replace', 'move', 'delete']),
  id: id.optional().describe('The block; for all but insert'),
  digest: id.optional().describe('Its digest as you read it; for replace, move and delete'),
  find: z
    .string()
    .min(1)
    .optional()
    .describe("For substitute: text that occurs once in the block's Markdown"),
  markdown: z
    .string()
    .optional()
    .describe('For insert and replace, whole blocks. For substitute, the new text'),
  after: id.optional().describe('For insert and move: the block to follow'),
  before: id.optional().describe('Or the block to precede. With neither, it goes at the end'),
});
type Step = z.output<typeof step>;

export const editDocument = defineTool({
  name: 'edit_document',
  title: 'Edit a document',
  description:
    "Edits a document block by block while people go on typing. The operations apply in order, all or none. Use `substitute` to change some words of a block: it needs no digest, and keeps what others have typed there. Otherwise a block that has changed since you read it refuses the edit, and you get its current text. The Markdown is GitHub's, with $math$ and mermaid fences.",
  effect: 'write',
  input: z.object({ document_id: id, operations: z.array(step).min(1).max(MOST_STEPS) }),
  async run({ document_id: id, operations: steps }, { call, edited }) {
    const { name } = await call(resources.get, { id });
    const { items, reversal } = await apply(call, id, steps);
    if (!reversal || items.length === 0) return 'The document already said that. Nothing changed.';
    const { before, after, operations: inverse } = reversal;
    if (inverse.length > 0) {
      const undo = { operation: blocks.edit.name, input: { id, operations: inverse } };
      edited({ resource: { id, type: 'document', name }, label: labelOf(items), before, after, undo });
    }
    return items.map(({ change, id, digest, type }) => `${change} ${type}: ${id} ${digest}`).join('\n');
  },
});

/** A substitution is worked out on the text of this moment, and again if someone types before it is applied. */
async function apply(call: CallOperation, id: string, steps: Step[]): Promise<Answer<typeof blocks.edit>> {
  const substitutions = steps.filter(({ op }) => op === 'substitute');
  for (let tries = 1; ; tries++) {
    const replacements = await replacementsFor(call, id, substitutions);
    const all = steps.flatMap((step) =>
      step.op === 'substitute' ? (replacements.get(step) ?? []) : operationOf(step),
    );
    try {
      return await call(blocks.edit, { id, operations: all, reversible: true });
    } catch (error) {
      if (substitutions.length === 0 || tries === TRIES || !hasCode(error, 'conflict')) throw error;
    }
  }
}

function operationOf({ markdown, ...step }: Step): BlockOperation {
  return { ...step, ...(markdown && { markdown }) } as BlockOperation;
}

/** One for each block, under the first of its substitutions. */
async function replacementsFor(
  call: CallOperation,
  documentId: string,
  steps: Step[],
): Promise<Map<Step | undefined, BlockOperation>> {
  if (steps.length === 0) return new Map();
  if (steps.some(({ id, find, markdown }) => !id || !find || markdown === undefined))
    throw new AetherError('invalid_input', 'substitute needs id, find and markdown.');
  const ids = steps.map(({ id }) => id as string);
  const { items } = await call(blocks.list, { id: documentId, ids, limit: MOST_STEPS });
  const texts = new Map(items.map(({ id, markdown }) => [id, markdown]));
  for (const { id, find, markdown } of steps as { id: string; find: string; markdown: string }[])
    texts.set(id, partsAround(id, texts.get(id), find).join(markdown));
  return new Map(
    items.map(({ id, digest }) => [
      steps.find((step) => step.id === id),
      { op: 'replace', id, digest, markdown: texts.get(id) as string },
    ]),
  );
}

function partsAround(id: string, text: string | undefined, find: string): string[] {
  if (text === undefined)
    throw new AetherError('conflict', `No block was edited. Not in the document: ${id}.`);
  const parts = text.split(find);
  if (parts.length === 2) return parts;
  const fault = `${JSON.stringify(shortened(find, 100))} occurs ${parts.length - 1} times in block ${id}`;
  throw new AetherError('conflict', `No block was edited: ${fault}, and must occur once.`, {
    remedy: `The block now says:\n${shortened(text, 4000)}`,
  });
}

function labelOf(items: EditedBlocks['items']): string {
  const counts = (['added', 'changed', 'moved', 'removed'] as const).flatMap((change) => {
    const count = items.filter((item) => item.change === change).length;
    return count === 0 ? [] : `${countOf(count, 'block')} ${change}`;
  });
  return counts.join(', ');
}
