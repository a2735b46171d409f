import * as z from 'zod';
import { COMMIT_PATTERN, isBranchName } from '../repositories/refs.ts';
import { noun } from './contract.ts';
import { idOf, name, pageFields, pageOf, timestamp } from './fields.ts';
import { resource } from './resources.ts';

export const branchName = z.string().max(255).refine(isBranchName, 'must be a valid git branch name');

export const commitId = z.string().regex(COMMIT_PATTERN, 'must be the 40 hex digits of a commit');

export const remoteUrl = z
  .string()
  .trim()
  .min(1)
  .max(2000)
  .describe('An http or https address to copy the repository from; it may hold credentials');

export const workspace = resource.extend({
  state: z.enum(['importing', 'ready', 'failed']),
  failure: z.object({ message: z.string(), remedy: z.string().optional() }).nullable(),
  remoteUrl: z.string().nullable().describe('Where it was copied from, without credentials'),
  baseBranch: z.string().describe('The branch that runs start from'),
  empty: z.boolean().describe('Whether the base branch has no commit yet'),
  clonePath: z.string().describe("What follows the server's address in `git clone`"),
});
export type Workspace = z.infer<typeof workspace>;

export const commit = z.object({
  id: z.string(),
  subject: z.string(),
  author: z.string(),
  committedAt: timestamp,
});
export type Commit = z.infer<typeof commit>;

const branch = z.object({
  name: z.string(),
  kind: z.enum(['base', 'run', 'proposal', 'other']),
  commit,
});
export type Branch = z.infer<typeof branch>;

const treeEntry = z.object({
  path: z.string().describe('From the top of the repository'),
  kind: z.enum(['file', 'folder', 'link', 'submodule']),
  id: z.string().describe("git's id of the blob, tree or commit"),
  size: z.int().nullable().describe('In bytes, of a file or link'),
  executable: z.boolean(),
});
export type TreeEntry = z.infer<typeof treeEntry>;

const filePath = z.string().max(4096);
const anyBranch = branchName.optional().describe('The base branch unless given');

const glob = z
  .string()
  .min(1)
  .max(500)
  .regex(/^[^\0]*$/, 'must hold no NUL');
const found = z.int().min(1).max(1000).default(100).describe('The most to list');
const more = z.boolean().describe('Whether there are more than were listed');

const matchingLine = z.object({ path: z.string(), line: z.int(), text: z.string().describe('Its start') });
export type MatchingLine = z.infer<typeof matchingLine>;

const target = z.object({ id: idOf('workspace') });

const workspaces = noun('workspaces', {
  create: {
    route: 'POST /workspaces',
    summary: 'Create a workspace: an empty repository to push to, or a copy of a remote one',
    input: z.object({
      name,
      url: remoteUrl.optional(),
      mirror: z
        .boolean()
        .optional()
        .describe('Keep following the remote, and keep its credentials, encrypted'),
    }),
    output: workspace,
    cli: { args: ['name'] },
  },
  list: {
    route: 'GET /workspaces',
    summary: 'List the workspaces that you may view',
    input: z.object(pageFields),
    output: pageOf(workspace),
    cli: { columns: ['id', 'name', 'state', 'baseBranch', 'owner'] },
  },
  get: {
    route: 'GET /workspaces/{id}',
    summary: 'Show a workspace',
    input: target,
    output: workspace,
  },
  update: {
    route: 'PATCH /workspaces/{id}',
    summary: 'Choose the branch that runs start from',
    input: target.extend({ baseBranch: branchName.describe('The branch that runs start from') }),
    output: workspace,
  },
  retry: {
    route: 'POST /workspaces/{id}/retry',
    summary: 'Try a failed import again, from a corrected address',
    input: target.extend({ url: remoteUrl }),
    output: workspace,
    cli: { args: ['url'] },
  },
  branches: {
    route: 'GET /workspaces/{id}/branches',
    summary: 'List branches: the base first, then the most recently changed',
    input: target.extend(pageFields),
    output: pageOf(branch),
    cli: { columns: ['name', 'kind'] },
  },
  commits: {
    route: 'GET /workspaces/{id}/commits',
    summary: 'List the commits of a branch, newest first',
    input: target.extend({
      branch: anyBranch,
      path: filePath.optional().describe('Only those that changed this file or folder'),
      ...pageFields,
    }),
    output: pageOf(commit),
    cli: { columns: ['id', 'subject', 'author', 'committedAt'] },
  },
  files: {
    route: 'GET /workspaces/{id}/files',
    summary: 'List a folder of a branch, folders first',
    input: target.extend({
      path: filePath.default('').describe('The top of the repository unless given'),
      branch: anyBranch,
      ...pageFields,
    }),
    output: pageOf(treeEntry),
    cli: { columns: ['kind', 'size', 'path'] },
  },
  file: {
    route: 'GET /workspaces/{id}/file',
    summary: 'Download a file of a branch',
    input: target.extend({ path: filePath, branch: anyBranch }),
    output: 'file',
    cli: { args: ['path'] },
  },
  find: {
    route: 'GET /workspaces/{id}/paths',
    summary: 'Find the files of a branch whose path matches a glob, such as `src/**/*.ts` or `*cache*`',
    input: target.extend({ glob, branch: anyBranch, limit: found }),
    output: z.object({ items: z.array(z.object({ path: z.string() })), more }),
    cli: { args: ['glob'] },
  },
  search: {
    route: 'GET /workspaces/{id}/search',
    summary: "Find the lines of a branch's text files that hold some text",
    input: target.extend({
      text: glob.regex(/^[^\n]*$/, 'must be one line').describe('In any case, unless it has a capital'),
      regex: z.boolean().optional().describe('Read the text as a POSIX extended regular expression'),
      glob: glob.optional().describe('Only in the files or folders that match this'),
      branch: anyBranch,
      limit: found,
    }),
    output: z.object({ items: z.array(matchingLine), more }),
    cli: { args: ['text'] },
  },
});

export const workspaceOperations = { workspaces };
