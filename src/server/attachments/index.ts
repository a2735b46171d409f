import { AetherError, notFound } from '../../common/errors.ts';
import { type Attachment, attachmentOperations } from '../../common/operations/attachments.ts';
import { DONE } from '../../common/operations/fields.ts';
import type { Resources } from '../access/index.ts';
import {
  type Call,
  type Gate,
  HOUR,
  implement,
  type Job,
  type Module,
  may,
  type Need,
  type Platform,
} from '../platform/index.ts';
import { Attachments } from './attachments.ts';
import { contentTypeOf } from './images.ts';

export type { Attachments, StagedImage } from './attachments.ts';
export { embedImages, extractImages, stageImages } from './embedding.ts';
export { contentTypeOf, requireImageName } from './images.ts';
export { attachmentMigrations } from './tables.ts';

const operations = attachmentOperations.attachments;
const OWNER_TYPES = ['notebook', 'document', 'chat'] as const;

const mayEdit = ({ id }: { id: string }): Need => may('edit', 'resource', id);

interface Parts {
  platform: Platform;
  gate: Gate;
  resources: Resources;
}

export function createAttachments({ platform, gate, resources }: Parts): {
  attachments: Attachments;
  module: Module;
} {
  const attachments = new Attachments(platform);
  const collection: Job<null> = { kind: 'attachments.collect-removed', run: () => attachments.collect() };
  for (const type of OWNER_TYPES) {
    resources.on(type, { purging: (tx) => platform.jobs.enqueue(tx, collection, null) });
  }

  const handlers = [
    implement(operations.upload, {
      effect: 'write',
      needs: mayEdit,
      async run(call) {
        const { type } = await gate.standing(call.caller, 'resource', call.input.id);
        if (OWNER_TYPES.some((owner) => owner === type)) return upload(attachments, call);
        throw new AetherError('invalid_input', 'id: only a notebook, a document or a chat can hold images.');
      },
    }),
    implement(operations.list, {
      effect: 'read',
      needs: mayEdit,
      run: async ({ input }) => ({ items: await attachments.list(input.id) }),
    }),
    implement(operations.download, {
      effect: 'read',
      needs: ({ id }) => may('view', 'resource', id),
      async run({ input: { id, name } }) {
        const body = await attachments.read(id, name);
        if (!body) throw notFound('image');
        return { body, filename: name, contentType: contentTypeOf(name) };
      },
    }),
    implement(operations.delete, {
      effect: 'destroy',
      needs: mayEdit,
      run: ({ input: { id, name }, transact }) =>
        transact(async (tx) => {
          await tx
            .updateTable('attachments')
            .set({ resource_id: null })
            .where((where) => where.and({ resource_id: id, name }))
            .returning('id')
            .executeTakeFirstOrThrow(() => notFound('image'));
          await platform.jobs.enqueue(tx, collection, null);
          return DONE;
        }),
    }),
  ];
  const jobs = [collection, { ...collection, kind: 'attachments.collect', everyMs: HOUR }];
  return { attachments, module: { handlers, jobs } };
}

async function upload(attachments: Attachments, call: Call<{ id: string }>): Promise<Attachment> {
  const chunks: Buffer[] = [];
  let byteSize = 0;
  for await (const chunk of call.upload as AsyncIterable<Buffer>) {
    byteSize += chunk.length;
    attachments.refuseTooLarge(byteSize);
    chunks.push(chunk);
  }
  const image = await attachments.stage(Buffer.concat(chunks));
  await call.transact((tx) => attachments.attach(tx, call.input.id, [image]));
  return (await attachments.list(call.input.id)).find(({ name }) => name === image.name) as Attachment;
}
