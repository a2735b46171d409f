import * as z from 'zod';
import type { Block } from '../../common/operations/blocks.ts';
import { id, name } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import { defineTool } from './define.ts';
import { editDocument } from './documents-editing.ts';
import { listRecent, recentInput } from './recent.ts';
import { fitting, PAGE_LENGTH } from './text.ts';
import type { CallOperation, Tool } from './tool.ts';

const { blocks, documents, resources } = operations;

const BLOCKS_AT_ONCE = 300;

const listDocuments = defineTool({
  name: 'list_documents',
  title: 'List documents',
  description: 'Lists the shared documents that you may view, most recently changed first.',
  effect: 'read',
  input: recentInput,
  run: (input, { call }) => listRecent(call, 'document', input),
});

const readDocument = defineTool({
  name: 'read_document',
  title: 'Read a document',
  description:
    'Shows a document as Markdown, each top-level block under a line `@@ ID DIGEST`, which is not part of the text. A long document comes in pages: get its outline, or search it with `containing`, and read from the block that you need. What a <Question> card asks comes from list_decisions, and what an <Evidence> card shows from read_evidence.',
  effect: 'read',
  input: z.object({
    document_id: id,
    from: id.optional().describe('The id of the first block to show'),
    offset: z.int().min(0).default(0).describe('The character of that block to start at, if it is very long'),
    containing: z.string().min(1).optional().describe('Only blocks with this text, in any case'),
    outline: z.boolean().optional().describe('Only the headings'),
  }),
  async run({ document_id: id, from, offset, containing, outline }, { call }) {
    const types = outline ? ['heading'] : undefined;
    const { items, nextCursor } = await call(blocks.list, {
      id,
      from,
      containing,
      types,
      limit: BLOCKS_AT_ONCE,
    });
    const heading = from ? [] : [await describe(call, id)];
    const [first] = items;
    if (!first) return [...heading, 'No block matches.'].join('\n\n');
    const start = offset < first.markdown.length ? offset : 0;
    const shown = fitting(items.map((block) => blockText(block, block === first ? start : 0)));
    const isCut = first.markdown.length > start + PAGE_LENGTH;
    const next = isCut
      ? `${first.id} and offset ${start + PAGE_LENGTH}`
      : (items[shown.length]?.id ?? nextCursor);
    const ending = next
      ? `[There is more: call again with from ${next}.]`
      : `[${containing || outline ? 'No more blocks match' : 'End of the document'}.]`;
    return [...heading, ...shown, ending].join('\n\n');
  },
});

/** The digest comes only with a block's end, so that no block is replaced by the part of it that was read. */
function blockText({ id, digest, markdown }: Block, offset: number): string {
  const end = offset + PAGE_LENGTH;
  const text = markdown.slice(offset, end).replace(/^\p{Cs}|\p{Cs}$/gu, '\ufffd');
  return `@@ ${id} ${markdown.length > end ? '(cut)' : digest}\n${text}`;
}

async function describe(call: CallOperation, id: string): Promise<string> {
  const { name } = await call(resources.get, { id });
  const { workspace, file } = await call(documents.status, { id });
  return [
    `Document ${JSON.stringify(name)}.`,
    workspace && `Its workspace is ${JSON.stringify(workspace.name)}, id ${workspace.id}.`,
    file && `It is the file ${file.path} on ${file.branch}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

const createDocument = defineTool({
  name: 'create_document',
  title: 'Create a document',
  description: 'Creates a document from Markdown. Only the member can see it, unless its folder is shared.',
  effect: 'write',
  losesNothing: true,
  input: z.object({
    name,
    markdown: z.string().optional(),
    folder_id: id.optional().describe("The member's own folder unless given"),
  }),
  async run({ name, markdown, folder_id }, { call, link }) {
    const { id } = await call(documents.create, { name, markdown, folderId: folder_id });
    link({ id, type: 'document', name });
    return { id };
  },
});

export const DOCUMENT_TOOLS: Tool[] = [listDocuments, readDocument, createDocument, editDocument];
