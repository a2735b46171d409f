export const MAX_COMMENTS = 100;
export const MAX_COMMENT_LENGTH = 10_000;
export const MAX_QUOTE_LENGTH = 2000;

/** As in "line 7" or "lines 7-9". */
export function describeLines({ line, endLine = line }: { line: number; endLine?: number }): string {
  return endLine === line ? `line ${line}` : `lines ${line}-${endLine}`;
}

/** The message of a merge's commit, unless one is given. */
export function mergeMessageOf(method: 'merge' | 'squash', title: string): string {
  return method === 'squash' ? title : `Merge: ${title}`;
}
