import type { FileStatus } from '../operations/document-files.ts';

/** How a document stands to its file, and what to do next. */
export function describeFile({ upstream, edited, branch, proposal }: FileStatus): string {
  switch (upstream) {
    case 'no_branch':
      return `The branch ${branch} is gone. Tie the document to another.`;
    case 'removed':
      return 'The file has been removed. Pulling keeps the text here, and a commit then creates it again.';
    case 'changed':
      return edited
        ? 'The file and the document have both changed. Pull before you commit.'
        : 'The file has changed. Pull to bring the document up to date.';
    case 'new':
      return 'The file does not exist yet. The first commit creates it.';
    case 'same':
      if (proposal) return `The last commit waits on ${proposal}, since ${branch} follows a remote.`;
      return edited
        ? 'The document has edits that are not committed.'
        : 'The document and its file are the same.';
  }
}
