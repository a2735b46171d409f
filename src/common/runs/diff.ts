import * as z from 'zod';

/** What a diff holds at most. Totals count everything all the same. */
export const DIFF_LIMITS = {
  files: 1000,
  /** Of one file's patch; a larger one is listed without hunks. */
  fileBytes: 512 * 1024,
  /** Of all patches together; files past it are listed without hunks. */
  totalBytes: 4 * 1024 * 1024,
};

const count = z.int().min(0);
const path = z.string().max(4096);

const hunk = z.object({
  oldStart: count,
  oldLines: count,
  newStart: count,
  newLines: count,
  heading: z.string().describe('The enclosing function or section, as git finds it'),
  lines: z
    .array(z.string())
    .describe('Each starts with `+`, `-` or a space; `\\` says that the line before has no newline'),
});
export type DiffHunk = z.infer<typeof hunk>;

const file = z.object({
  path,
  oldPath: path.nullable().describe('Where a renamed file was'),
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  oldMode: z.string().max(6).nullable().describe("git's file mode, such as 100644; null if added"),
  newMode: z.string().max(6).nullable(),
  additions: count,
  deletions: count,
  omitted: z.enum(['binary', 'too_large']).nullable().describe('Why there are no hunks'),
  hunks: z.array(hunk),
});
export type DiffFile = z.infer<typeof file>;

export const diffStats = z.object({ files: count, additions: count, deletions: count });
export type DiffStats = z.infer<typeof diffStats>;

export const diff = z.object({
  stats: diffStats,
  files: z.array(file).max(DIFF_LIMITS.files),
  truncated: z.boolean().describe('Whether more files changed than are listed'),
});
export type Diff = z.infer<typeof diff>;

export const EMPTY_DIFF: Diff = {
  stats: { files: 0, additions: 0, deletions: 0 },
  files: [],
  truncated: false,
};
