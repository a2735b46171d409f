export const DEFAULT_ROW_LIMIT = 100_000;
export const MAX_CELLS = 1000;
export const MAX_SOURCE_LENGTH = 1_000_000;
export const MAX_CELL_NAME_LENGTH = 63;

/** A cell's name is a table name that needs no quotes. Names are compared without regard to case. */
export const CELL_NAME_PATTERN = /^[\p{L}_][\p{L}\p{N}_]*$/u;
export const CELL_NAME_RULE = 'must start with a letter, and hold only letters, digits and underscores';
