/** The files of a workspace that a document can be opened from, or committed to. */
export const MARKDOWN_PATH = /\.(md|markdown|mdx|txt)$/i;
