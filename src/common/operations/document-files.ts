import * as z from 'zod';
import { MARKDOWN_PATH } from '../documents/file-names.ts';
import { isFilePath } from '../repositories/refs.ts';
import { editedBlocks } from './blocks.ts';
import { noun } from './contract.ts';
import { done, id, idOf, name } from './fields.ts';
import { folderField, resource } from './resources.ts';
import { branchName } from './workspaces.ts';

const target = z.object({ id: idOf('document') });

const place = {
  workspaceId: idOf('workspace'),
  branch: branchName.optional().describe('The base branch unless given'),
};
const path = z
  .string()
  .max(4096)
  .refine(isFilePath, 'must lead from the top of the repository, as docs/plan.md does')
  .regex(MARKDOWN_PATH, 'must end in .md, .markdown, .mdx or .txt');

const file = z.object({
  path: z.string(),
  branch: z.string(),
  edited: z.boolean().describe('Whether the document has edits that are not committed'),
  upstream: z
    .enum(['same', 'new', 'changed', 'removed', 'no_branch'])
    .describe(
      'The file, against what the document last had of it. `new` is one that the first commit will create',
    ),
  proposal: z.string().nullable().describe('The branch that holds the last commit, until that is merged'),
  diff: z.string().optional().describe('The uncommitted edits, as a unified diff'),
});
export type FileStatus = z.infer<typeof file>;

const status = z.object({
  tied: z.boolean(),
  workspace: z
    .object({ id, name: z.string(), mayPush: z.boolean() })
    .nullable()
    .describe('Null also if you may not view it'),
  file: file.nullable(),
});
export type DocumentStatus = z.infer<typeof status>;

const side = z.enum(['document', 'file', 'both']);
export type Side = z.infer<typeof side>;

/** Lines that the document and its file have both changed. A refused pull lists them as `details.conflicts`. */
export interface Conflict {
  document: string;
  file: string;
}

export const documentFiles = noun('documents', {
  open: {
    route: 'POST /documents/open',
    summary: 'Create a document from a Markdown file in a workspace, to commit back later',
    input: z.object({
      ...place,
      path,
      name: name.optional().describe("The file's name without its ending, unless given"),
      folderId: folderField,
    }),
    output: resource,
    cli: { args: ['workspaceId', 'path'] },
  },
  tie: {
    route: 'PUT /documents/{id}/workspace',
    summary: 'Tie a document to a workspace and, if you like, to a file in it, which need not exist yet',
    input: target.extend({ ...place, path: path.optional() }),
    output: done,
    cli: { args: ['workspaceId', 'path'] },
  },
  untie: {
    route: 'DELETE /documents/{id}/workspace',
    summary: 'Untie a document from its workspace, changing neither',
    input: target,
    output: done,
  },
  status: {
    route: 'GET /documents/{id}/workspace',
    summary: "Show a document's workspace, and how the document and its file differ",
    input: target.extend({ diff: z.boolean().default(false).describe('Include the uncommitted edits') }),
    output: status,
  },
  commit: {
    route: 'POST /documents/{id}/commit',
    summary: 'Commit a document to its file, unless that file has changed meanwhile',
    input: target.extend({
      message: z
        .string()
        .trim()
        .min(1)
        .max(10_000)
        .refine((text) => !text.includes('\0'), 'must hold no NUL')
        .optional()
        .describe('"Update" and the path, unless given'),
    }),
    output: z.object({
      commit: z.string(),
      branch: z.string(),
      proposed: z
        .boolean()
        .describe("The file's branch follows a remote, so the commit got a branch of its own"),
    }),
  },
  pull: {
    route: 'POST /documents/{id}/pull',
    summary: "Merge the changes of a document's file into the document",
    input: target.extend({
      keep: side
        .optional()
        .describe('Whose lines to keep where both have changed. Without it, that is refused'),
    }),
    output: editedBlocks,
  },
});
