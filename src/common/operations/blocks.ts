import * as z from 'zod';
import { MAX_DOCUMENT_BYTES, MAX_MARKS, MAX_OPERATIONS } from '../documents/limits.ts';
import { noun } from './contract.ts';
import { done, id, idOf, listOf, pageFields, pageOf, person, timestamp, via } from './fields.ts';

const target = z.object({ id: idOf('document') });

const block = z.object({
  id,
  type: z.string().describe('`paragraph`, `heading`, `table`, `bulletList` and so on'),
  digest: z.string().describe('Changes when, and only when, what the block says changes'),
  markdown: z.string(),
});
export type Block = z.infer<typeof block>;

const revision = z.string().min(1).max(64).describe('Stands for the whole text: any edit changes it');
const markdown = z.string().describe('One block of Markdown, or several');
const touched = { id: id.describe("The block's id"), digest: id.describe('Its digest when you read it') };
export const place = {
  after: id.optional().describe('The id of the block that it is to follow'),
  before: id.optional().describe('Or of the block that it is to precede. With neither, it goes at the end'),
};

const blockOperation = z.discriminatedUnion('op', [
  z.strictObject({ op: z.literal('insert'), markdown, ...place }),
  z.strictObject({ op: z.literal('replace'), ...touched, markdown }),
  z.strictObject({ op: z.literal('move'), ...touched, ...place }),
  z.strictObject({ op: z.literal('delete'), ...touched }),
]);
export type BlockOperation = z.infer<typeof blockOperation>;

const change = z.enum(['added', 'changed', 'moved', 'removed']);
export type BlockChange = z.infer<typeof change>;

export const editedBlocks = listOf(block.omit({ markdown: true }).extend({ change })).extend({ revision });
/** The blocks that differ now, in the document's order, and then those that were removed. */
export type EditedBlocks = z.infer<typeof editedBlocks>;

const reversal = z.object({
  operations: z
    .array(blockOperation)
    .describe('They take the edit back, unless its blocks have changed since'),
  before: z.string().describe('What the changed and removed blocks said'),
  after: z.string().describe('What the changed and added blocks say'),
});
export type Reversal = z.infer<typeof reversal>;

const mark = z.object({
  id,
  blockId: id,
  change,
  by: z.array(person.extend({ via })),
  at: timestamp,
  was: z.string().nullable().describe('How a changed or removed block began. Null unless you may edit'),
  afterId: id.nullable().describe('The block that a removed one followed; null at the start'),
});
export type BlockMark = z.infer<typeof mark>;

// JSON may spell a character in six bytes.
const maxBodyBytes = 6 * MAX_DOCUMENT_BYTES + 256 * MAX_OPERATIONS;
const columns = ['change', 'id', 'type', 'digest'];

const blocks = noun('blocks', {
  list: {
    route: 'GET /documents/{id}/blocks',
    summary: "List a document's top-level blocks in order, each with its id, digest and Markdown",
    input: target.extend({
      ids: z.array(id).max(500).optional().describe('Only these blocks'),
      types: z
        .array(id)
        .max(50)
        .optional()
        .describe('Only blocks of these types: `heading` gives an outline'),
      containing: z.string().min(1).max(1000).optional().describe('Only blocks with this text, in any case'),
      from: id.optional().describe('Start at this block'),
      ...pageFields,
    }),
    output: pageOf(block).extend({ revision }),
  },
  edit: {
    route: 'POST /documents/{id}/blocks',
    summary:
      'Insert, replace, move and delete blocks, all or none. If one has changed since you read it, the refusal holds its current text',
    input: target.extend({
      operations: z.array(blockOperation).min(1).max(MAX_OPERATIONS).describe('Applied in order'),
      reversible: z.boolean().optional().describe('Also answer with the `reversal` of the edit'),
    }),
    output: editedBlocks.extend({ reversal: reversal.optional() }),
    maxBodyBytes,
    cli: { columns },
  },
  rewrite: {
    route: 'PUT /documents/{id}/blocks',
    summary:
      "Replace a document's whole text, changing only what differs, unless anyone has edited it meanwhile",
    input: target.extend({ revision, markdown: z.string().describe('The whole new text') }),
    output: editedBlocks,
    maxBodyBytes,
  },
  marks: {
    route: 'GET /documents/{id}/marks',
    summary: 'List what block operations have changed and you have not seen yet',
    input: target,
    output: listOf(mark),
    cli: { columns: ['id', 'blockId', 'change', 'by', 'at'] },
  },
  markSeen: {
    route: 'POST /documents/{id}/marks/seen',
    summary: 'Record that you have seen changed blocks',
    input: target.extend({
      marks: z.array(id).max(MAX_MARKS).optional().describe("The marks' ids; all unless given"),
    }),
    output: done,
  },
});

export const blockOperations = { blocks };
