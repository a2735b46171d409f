import * as z from 'zod';
import { MAX_DOCUMENT_BYTES } from '../documents/limits.ts';
import { noun } from './contract.ts';
import { documentFiles } from './document-files.ts';
import { done, id, idOf, name } from './fields.ts';
import { folderField, resource } from './resources.ts';
import { documentDiff, sinceField, versionField } from './versions.ts';

/** Room for the 40 MiB of images that an export may carry, in base 64. */
const MAX_FILE_BYTES = MAX_DOCUMENT_BYTES + 54 * 2 ** 20;

const target = z.object({ id: idOf('document') });

const documents = noun('documents', {
  create: {
    route: 'POST /documents',
    summary: 'Create a document, empty or from Markdown text',
    input: z.object({
      name: name.default('Untitled'),
      folderId: folderField,
      markdown: z.string().optional().describe('Its content, up to 2 MB'),
    }),
    output: resource,
    // JSON may spell a character in six bytes.
    maxBodyBytes: 6 * MAX_DOCUMENT_BYTES + 4096,
  },
  import: {
    route: 'POST /documents/import',
    summary: 'Create a document from a Markdown file, in UTF-8 and up to 2 MB apart from its images',
    input: z.object({
      filename: z.string().max(1000).optional().describe("The file's name"),
      name: name.optional().describe("The file's name without its ending, unless given"),
      folderId: folderField,
    }),
    output: resource,
    upload: true,
    maxBodyBytes: MAX_FILE_BYTES,
  },
  get: {
    route: 'GET /documents/{id}',
    summary: 'Show a document, with its text as Markdown',
    input: target,
    output: resource.extend({ markdown: z.string().describe('What an export without images would hold') }),
  },
  export: {
    route: 'GET /documents/{id}/export',
    summary: 'Download a document as Markdown, with unedited blocks exactly as they were imported',
    input: target.extend({
      canonical: z.boolean().default(false).describe("Write every block in Aether's own form"),
      records: z
        .boolean()
        .default(false)
        .describe('Write questions, decisions and evidence out as ordinary Markdown, in place of their ids'),
      images: z.boolean().default(true).describe('Carry its images in the file, as `data:` addresses'),
    }),
    output: 'file',
  },
  diff: {
    route: 'GET /documents/{id}/versions/{version}/diff',
    summary: 'Show, block by block, what changed in a version of a document',
    input: target.extend({ version: versionField, since: sinceField }),
    output: documentDiff,
  },
  restore: {
    route: 'POST /documents/{id}/versions/{version}/restore',
    summary: 'Put a version of a document back, as a new edit',
    input: target.extend({
      version: versionField,
      block: id.optional().describe('Only the block with this id'),
    }),
    output: done,
  },
});

export const documentOperations = { documents: { ...documents, ...documentFiles } };
