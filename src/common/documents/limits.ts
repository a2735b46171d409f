/** The largest Markdown text that can be imported. */
export const MAX_DOCUMENT_BYTES = 2 * 1024 * 1024;

/** How deep blocks may nest. A level of a list counts twice: the list and its item. */
export const MAX_DEPTH = 40;

/** The most blocks, cells and runs of formatted text in an import. 2 MB of dense tables and links has 250,000. */
export const MAX_NODES = 400_000;

export const MAX_LINES = 150_000;

/** The most brackets, asterisks, line ends and the like in one imported paragraph. */
export const MAX_MARKUP_PER_PARAGRAPH = 50_000;

/** The most block operations in one call. */
export const MAX_OPERATIONS = 1000;

/** How many of a document's latest changes by block operations are kept, to mark for those who have not seen them. */
export const MAX_MARKS = 2000;
