// A stored document, from and to Markdown.

import type { Node } from '@tiptap/pm/model';
import { MAX_DOCUMENT_BYTES } from '../../common/documents/limits.ts';
import type { Origin } from '../../common/documents/markdown/import.ts';
import { notFound } from '../../common/errors.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { type Attachments, extractImages, stageImages } from '../attachments/index.ts';
import type { Call, Db, Tx } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import { checkSource } from './source-text.ts';

/** `alongside` writes in the same transaction. */
export async function create(
  { resources, rooms }: Parts,
  call: Call<{ folderId?: string | undefined }>,
  name: string,
  markdown: string,
  alongside?: (tx: Tx, id: string) => Promise<void>,
): Promise<Resource> {
  checkSource(markdown);
  const { fromMarkdown } = await import('./content.ts');
  const { state, origin } = await fromMarkdown(markdown, call.signal);
  const parentId = call.input.folderId ?? call.caller.homeFolderId;
  return call.transact(async (tx) => {
    const document = await resources.create(tx, call.caller, { type: 'document', name, parentId });
    await tx
      .insertInto('documents')
      .values({ id: document.id, origin: JSON.stringify(origin) })
      .execute();
    await rooms.create(tx, document.id, state);
    await alongside?.(tx, document.id);
    return document;
  });
}

/** Images stay in the text, as they were written, unless they make it too large. */
export async function createFromFile(
  parts: Parts & { attachments: Attachments },
  call: Call<{ folderId?: string | undefined }>,
  name: string,
  source: string,
): Promise<Resource> {
  const images = new Map<string, Buffer>();
  const markdown = Buffer.byteLength(source) > MAX_DOCUMENT_BYTES ? extractImages(source, images) : source;
  const staged = await stageImages(parts.attachments, images);
  return create(parts, call, name, markdown, (tx, id) => parts.attachments.attach(tx, id, staged));
}

/** `adapt` changes the blocks before they are written. */
export async function markdownOf(
  { platform, rooms }: Parts,
  { input, signal }: Call<{ id: string; canonical?: boolean }>,
  adapt?: (blocks: Node[]) => Promise<Node[]>,
): Promise<string> {
  const { readBlocks, toMarkdown } = await import('./content.ts');
  const blocks = await rooms.read(input.id, readBlocks);
  return toMarkdown(
    (await adapt?.(blocks)) ?? blocks,
    input.canonical ? undefined : await originOf(platform.store.db, input.id),
    signal,
  );
}

async function originOf(db: Db, id: string): Promise<Origin> {
  const row = await db
    .selectFrom('documents')
    .select('origin')
    .where('id', '=', id)
    .executeTakeFirstOrThrow(() => notFound('document'));
  return JSON.parse(row.origin) as Origin;
}
