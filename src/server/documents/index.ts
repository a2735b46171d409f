import { buffer } from 'node:stream/consumers';
import { CONTENT, SCHEMA_VERSION } from '../../common/documents/format.ts';
import type { Origin } from '../../common/documents/markdown/import.ts';
import { notFound } from '../../common/errors.ts';
import { operations } from '../../common/operations/index.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { mayCreateIn } from '../access/index.ts';
import { type Call, implement, type Module, may } from '../platform/index.ts';
import type { RoomKind } from '../rooms/index.ts';
import { blockHandlers } from './blocks/handlers.ts';
import type { Parts } from './parts.ts';
import { plainText } from './plain-text.ts';
import { checkSource, decodeFile, nameFromFile } from './source-text.ts';

export { blockMigrations } from './blocks/tables.ts';
export { insertCard, type TopBlocks, withTopBlocks } from './cards.ts';
export { documentMigrations } from './tables.ts';

export function createDocuments(parts: Parts): Module {
  const { documents } = operations;
  const { platform, resources, rooms } = parts;
  rooms.define(documentRooms());
  return {
    handlers: [
      ...blockHandlers(parts),
      implement(documents.create, {
        effect: 'write',
        needs: mayCreateIn,
        run: (call) => create(parts, call, call.input.name, call.input.markdown ?? ''),
      }),
      implement(documents.import, {
        effect: 'write',
        needs: mayCreateIn,
        async run(call) {
          const { name = nameFromFile(call.input.filename) } = call.input;
          return create(parts, call, name, decodeFile(await buffer(call.upload)));
        },
      }),
      implement(documents.get, {
        effect: 'read',
        needs: ({ id }) => may('view', 'document', id),
        run: async (call) => ({
          ...(await resources.get(platform.store.db, call.caller, call.input.id)),
          markdown: await markdownOf(parts, call),
        }),
      }),
      implement(documents.export, {
        effect: 'read',
        needs: ({ id }) => may('view', 'document', id),
        async run(call) {
          const { name } = await resources.get(platform.store.db, call.caller, call.input.id);
          const body = await markdownOf(parts, call);
          return {
            contentType: 'text/markdown; charset=utf-8',
            filename: `${name}.md`,
            body: Buffer.from(body),
          };
        },
      }),
    ],
  };
}

function documentRooms(): RoomKind {
  let content: typeof import('./content.ts');
  return {
    type: 'document',
    schemaVersion: SCHEMA_VERSION,
    async load() {
      content = await import('./content.ts');
    },
    text: (doc) => plainText(doc.getXmlFragment(CONTENT)),
    open: (doc) => doc.getXmlFragment(CONTENT),
    changedParts: (doc, transaction) => content.changedBlocks(doc, transaction),
    inspect: (doc, transaction) => content.inspect(doc, transaction),
  };
}

async function create(
  { resources, rooms }: Parts,
  call: Call<{ folderId?: string | undefined }>,
  name: string,
  markdown: string,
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
    return document;
  });
}

async function markdownOf(
  { platform, rooms }: Parts,
  { input, signal }: Call<{ id: string; canonical?: boolean }>,
): Promise<string> {
  const { readBlocks, toMarkdown } = await import('./content.ts');
  const blocks = await rooms.read(input.id, readBlocks);
  if (input.canonical) return toMarkdown(blocks, undefined, signal);
  const row = await platform.store.db
    .selectFrom('documents')
    .select('origin')
    .where('id', '=', input.id)
    .executeTakeFirstOrThrow(() => notFound('document'));
  return toMarkdown(blocks, JSON.parse(row.origin) as Origin, signal);
}
