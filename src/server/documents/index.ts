import { buffer } from 'node:stream/consumers';
import { CONTENT, SCHEMA_VERSION } from '../../common/documents/format.ts';
import { operations } from '../../common/operations/index.ts';
import { mayCreateIn } from '../access/index.ts';
import { embedImages } from '../attachments/index.ts';
import { implement, type Module, may } from '../platform/index.ts';
import type { RoomKind } from '../rooms/index.ts';
import { blockHandlers } from './blocks/handlers.ts';
import { historyHandlers } from './history/handlers.ts';
import { create, createFromFile, markdownOf } from './markdown.ts';
import type { WorkspaceParts } from './parts.ts';
import { plainText } from './plain-text.ts';
import { decodeFile, nameFromFile } from './source-text.ts';
import { workspaceHandlers } from './workspace/handlers.ts';

export { lastBlockOf } from './blocks/marks.ts';
export { blockMigrations } from './blocks/tables.ts';
export {
  blocksWithUnsignedQuestions,
  insertCard,
  type TopBlocks,
  topBlocksOf,
  withTopBlocks,
} from './cards.ts';
export { documentMigrations } from './tables.ts';
export { tieMigrations } from './workspace/tables.ts';
export { tieOf } from './workspace/ties.ts';

export function createDocuments(parts: WorkspaceParts): Module {
  const { documents } = operations;
  const { platform, resources, rooms } = parts;
  rooms.define(documentRooms());
  return {
    handlers: [
      ...blockHandlers(parts),
      ...workspaceHandlers(parts),
      ...historyHandlers(parts),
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
          return createFromFile(parts, call, name, decodeFile(await buffer(call.upload)));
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
          const text = await markdownOf(parts, call, async (blocks) =>
            call.input.records
              ? (await import('./records-as-text.ts')).withRecordsAsText(parts.registry, call, blocks)
              : blocks,
          );
          const [body = text] = call.input.images
            ? await embedImages(parts.attachments, call.input.id, [text])
            : [];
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
    inspect: (doc, transaction) => content.inspect(doc, transaction),
  };
}
