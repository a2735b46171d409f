import * as z from 'zod';
import { noun } from './contract.ts';
import { done, idOf, listOf, timestamp } from './fields.ts';

/** The most that `AETHER_MAX_ATTACHMENT_BYTES` can be set to. */
export const ATTACHMENT_CEILING_BYTES = 100 * 2 ** 20;

const attachment = z.object({
  name: z.string().describe('Markdown shows it as `![](attachment:<name>)`'),
  byteSize: z.int(),
  createdAt: timestamp,
});
export type Attachment = z.infer<typeof attachment>;

const owner = z.object({ id: idOf('resource') });
const target = owner.extend({ name: z.string().max(64) });

const attachments = noun('attachments', {
  upload: {
    route: 'POST /resources/{id}/attachments',
    summary: 'Store a PNG, JPEG, GIF or WebP image with a notebook, document or chat',
    input: owner,
    output: attachment,
    upload: true,
    maxBodyBytes: ATTACHMENT_CEILING_BYTES,
  },
  list: {
    route: 'GET /resources/{id}/attachments',
    summary: 'List the images stored with it, also those that it no longer shows',
    input: owner,
    output: listOf(attachment),
  },
  download: {
    route: 'GET /resources/{id}/attachments/{name}',
    summary: 'Download an image',
    input: target,
    output: 'file',
  },
  delete: {
    route: 'DELETE /resources/{id}/attachments/{name}',
    summary: 'Delete an image for good, from earlier versions too',
    input: target,
    output: done,
  },
});

export const attachmentOperations = { attachments };
