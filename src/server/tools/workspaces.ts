// Reading a workspace's repository, with no checkout and no shell.
import * as z from 'zod';
import { formatBytes } from '../../common/bytes.ts';
import { id } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import type { TreeEntry } from '../../common/operations/workspaces.ts';
import { shortened } from '../../common/words.ts';
import { defineTool } from './define.ts';
import { fitting } from './text.ts';
import type { Tool } from './tool.ts';

const { workspaces } = operations;

const MOST_FILES = 300;
const MOST_MATCHES = 80;
const MOST_COMMITS = 30;
const LONGEST_LINE = 1000;

const target = {
  workspace_id: id,
  branch: z.string().min(1).optional().describe('The base branch unless given'),
};
const path = z.string().describe('From the top of the repository');
const cursor = z.string().min(1).optional();
const glob = z.string().min(1).optional();

/** Models often write a path as a shell would take it. */
function fromTop(path = ''): string {
  return path.replace(/^(\.?\/|\.$)/, '');
}

function listText(lines: string[], more: string | false | null): string {
  const shown = fitting(lines);
  const ending = shown.length < lines.length ? 'ask for less at a time' : more;
  return [...shown, ...(ending ? [`[There are more: ${ending}.]`] : [])].join('\n') || 'None.';
}

function entryText({ path, kind, size }: TreeEntry): string {
  if (kind === 'folder') return `${path}/`;
  return `${path} (${kind === 'file' ? formatBytes(size ?? 0) : kind})`;
}

const listFiles = defineTool({
  name: 'list_files',
  title: 'List files',
  description: "Lists one folder of a workspace's repository, or with `glob` finds files at any depth.",
  effect: 'read',
  input: z.object({
    ...target,
    path: path.optional().describe('The folder; the top unless given'),
    glob: glob.describe('Such as `*cache*` or `src/**/*.ts`'),
    cursor,
  }),
  async run({ workspace_id: id, branch, path, glob, cursor }, { call }) {
    const [asked, folder] = [{ id, branch, limit: MOST_FILES }, fromTop(path).replace(/\/$/, '')];
    if (glob) {
      const { items, more } = await call(workspaces.find, {
        ...asked,
        glob: folder && !fromTop(glob).startsWith(`${folder}/`) ? `${folder}/**/${glob}` : glob,
      });
      return listText(
        items.map(({ path }) => path),
        more && 'narrow the glob',
      );
    }
    const { items, nextCursor } = await call(workspaces.files, { ...asked, path: folder, cursor });
    return listText(items.map(entryText), nextCursor && `call again with cursor ${nextCursor}`);
  },
});

const readFile = defineTool({
  name: 'read_file',
  title: 'Read a file',
  description: "Shows a text file of a workspace's repository, with line numbers. A long one comes in pages.",
  effect: 'read',
  input: z.object({
    ...target,
    path,
    from_line: z.int().min(1).default(1),
    max_lines: z.int().min(1).max(2000).default(500),
  }),
  async run({ workspace_id: id, branch, path, from_line, max_lines }, { call }) {
    const bytes = (await call(workspaces.file, { id, branch, path: fromTop(path) })).body as Buffer;
    if (bytes.subarray(0, 8000).includes(0)) return `It is a binary file of ${formatBytes(bytes.length)}.`;
    const last = from_line - 1 + max_lines;
    const lines = bytes
      .toString()
      .replace(/\r?\n$/, '')
      .split(/\r?\n/, last + 1);
    if (from_line > lines.length) return `It has only ${lines.length} lines.`;
    const shown = fitting(
      lines
        .slice(from_line - 1, last)
        .map((line, index) => `${from_line + index}\t${shortened(line, LONGEST_LINE)}`),
    );
    const next = from_line + shown.length;
    return listText(shown, next <= lines.length && `call again with from_line ${next}`);
  },
});

const searchFiles = defineTool({
  name: 'search_files',
  title: 'Search the code',
  description:
    "Finds the lines of a workspace's files that hold some text, as path:line:text. Case is ignored unless the text has a capital.",
  effect: 'read',
  input: z.object({
    ...target,
    text: z.string(),
    regex: z.boolean().optional().describe('Read the text as a POSIX extended regular expression'),
    glob: glob.describe('Only in such files or folders: `*.ts`, `src/server`'),
  }),
  async run({ workspace_id: id, ...wanted }, { call }) {
    const { items, more } = await call(workspaces.search, { id, ...wanted, limit: MOST_MATCHES });
    return listText(
      items.map(({ path, line, text }) => `${path}:${line}:${text.trim()}`),
      more && 'narrow the text or the glob',
    );
  },
});

const listCommits = defineTool({
  name: 'list_commits',
  title: 'Read the history',
  description: 'Lists the commits of a workspace, or of one file or folder in it, newest first.',
  effect: 'read',
  input: z.object({ ...target, path: path.optional(), cursor }),
  async run({ workspace_id: id, path, ...wanted }, { call }) {
    const { items, nextCursor } = await call(workspaces.commits, {
      id,
      ...wanted,
      path: fromTop(path),
      limit: MOST_COMMITS,
    });
    return listText(
      items.map(
        ({ id, committedAt, author, subject }) =>
          `${id.slice(0, 12)} ${committedAt.slice(0, 10)} ${author}: ${subject}`,
      ),
      nextCursor && `call again with cursor ${nextCursor}`,
    );
  },
});

export const WORKSPACE_TOOLS: Tool[] = [listFiles, readFile, searchFiles, listCommits];
