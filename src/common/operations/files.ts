import * as z from 'zod';
import { BATCH_LIMITS, MAX_FILE_BYTES, MAX_LISTED } from '../files/limits.ts';
import { isPath } from '../files/paths.ts';
import { noun } from './contract.ts';
import { idOf, pageFields, pageOf, timestamp } from './fields.ts';
import { branchName } from './workspaces.ts';

const PATH_RULE = 'must lead from the top, as in docs/plan.md, with no . or .. and no name over 255 bytes';

/** A shell's completion puts `./` before a name, and a slash after a folder's. */
const typedPath = z
  .string()
  .max(4096)
  .overwrite((path) => path.replace(/^\.(\/|$)|\/$/g, ''));
export const filePath = typedPath.refine(isPath, PATH_RULE).describe('From the top of the place');

/** As for `mv`, a slash at the end means "into this folder", so it is kept. */
const destination = z
  .string()
  .max(4096)
  .overwrite((path) => path.replace(/^\.$/, './').replace(/^\.\/(?=.)/, ''))
  .refine((path) => path === './' || isPath(path.replace(/\/$/, '')), PATH_RULE);

const place = z.object({
  workspaceId: idOf('workspace').optional().describe("A workspace's files, and not your home's"),
  branch: branchName.optional().describe("The workspace's base branch unless given"),
  runId: idOf('run').optional().describe("A live run's checkout, and not your home"),
});
/** With no field, the caller's own home. */
export type FilePlace = z.infer<typeof place>;

const target = place.extend({ path: filePath });
const message = z
  .string()
  .trim()
  .min(1)
  .max(2000)
  .optional()
  .describe("In a workspace, the commit's message");
const overwrite = z.boolean().optional().describe('Replace a file that is already there');
const revision = z.string().regex(/^[0-9a-f]{40,64}$/, 'must be a revision that the server gave');

export const fileEntry = z.object({
  path: z.string().max(5000),
  kind: z.enum(['file', 'folder', 'link', 'submodule', 'special']),
  size: z.int().min(0).nullable().describe('In bytes, of a file'),
  executable: z.boolean(),
  modifiedAt: timestamp.nullable().describe('Unknown on a branch'),
  locked: z.boolean().describe('Whether it is a credential file, which can only be replaced or deleted'),
});
export type FileEntry = z.infer<typeof fileEntry>;
export type FileKind = FileEntry['kind'];

export const fileDetails = fileEntry.extend({
  revision: revision.nullable().describe('Of a file that can be read. It changes when the bytes do'),
  target: z.string().max(4096).nullable().describe('Where a link leads'),
});
export type FileDetails = z.infer<typeof fileDetails>;

const changed = z.object({
  commit: z
    .object({
      id: z.string(),
      branch: z.string(),
      proposed: z.boolean().describe('The branch asked for is a mirror, so this is a new proposal branch'),
    })
    .nullable()
    .describe('What a change to a workspace made'),
});
export type Changed = z.infer<typeof changed>;

const written = z.object({
  path: z.string(),
  outcome: z
    .enum(['created', 'replaced', 'unchanged', 'kept', 'refused'])
    .describe('`kept`: a different file is there, and was not to be overwritten'),
  reason: z.string().optional().describe('Why it was refused'),
});
export type WrittenFile = z.infer<typeof written>;

const files = noun('files', {
  list: {
    route: 'GET /files',
    summary: 'List a folder of your home, a branch or a live run, folders first',
    input: place.extend({
      path: typedPath
        .refine((path) => path === '' || isPath(path), PATH_RULE)
        .default('')
        .describe('The top unless given'),
      cursor: pageFields.cursor,
      limit: z.int().min(1).max(MAX_LISTED).default(MAX_LISTED).describe('How many to list'),
    }),
    output: pageOf(fileEntry),
    cli: { args: ['path'], columns: ['kind', 'size', 'locked', 'path'] },
  },
  get: {
    route: 'GET /files/entry',
    summary: "Show what is at a path, with a file's revision",
    input: target,
    output: fileDetails,
    cli: { args: ['path'] },
  },
  download: {
    route: 'GET /files/content',
    summary: 'Download a file. Its revision is the ETag',
    input: target,
    output: 'file',
    cli: { args: ['path'] },
  },
  upload: {
    route: 'PUT /files/content',
    summary: 'Create a file and the folders above it, or save over one',
    input: place.extend({
      path: destination
        .refine((path) => !path.endsWith('/'), "must end with the file's own name")
        .describe('From the top of the place'),
      revision: revision.optional().describe('Save over the file only if it still has this revision'),
      overwrite,
      message,
    }),
    output: changed.extend({ path: z.string(), revision: revision.nullable() }),
    upload: true,
    maxBodyBytes: MAX_FILE_BYTES,
    cli: { args: ['path'], namedByFile: 'path' },
  },
  uploadMany: {
    route: 'POST /files/batch',
    summary:
      'Upload several files: for each, a line of JSON (`path`, `size`, optionally `mode`), then its bytes',
    input: place.extend({ overwrite, message }),
    output: changed.extend({ items: z.array(written) }),
    upload: true,
    maxBodyBytes: BATCH_LIMITS.bytes,
    cli: false,
  },
  createFolder: {
    route: 'POST /files/folders',
    summary: 'Create a folder. On a branch it holds an empty .gitkeep',
    input: target.extend({ message }),
    output: changed,
    cli: { args: ['path'] },
  },
  move: {
    route: 'POST /files/move',
    summary: 'Rename or move a file, link or folder',
    input: target.extend({
      to: destination.describe('Its whole new path, or a folder and a slash'),
      overwrite,
      message,
    }),
    output: changed,
    cli: { args: ['path', 'to'] },
  },
  delete: {
    route: 'DELETE /files',
    summary: 'Delete a file, link or folder. A home and a run have no trash',
    input: target.extend({
      recursive: z.boolean().optional().describe('Delete a folder with all that it holds'),
      message,
    }),
    output: changed,
    cli: { args: ['path'] },
  },
});

export const fileOperations = { files };
