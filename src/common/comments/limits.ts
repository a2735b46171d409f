/** Of one comment or chat message, in characters. */
export const MAX_BODY_LENGTH = 10_000;

/** The most members and resources that one comment or message names. */
export const MAX_REFERENCES = 50;

export const MAX_THREADS = 5000;
export const MAX_COMMENTS_PER_THREAD = 500;

/** A passage is at most this many characters, in this many paragraphs, cells or lines. */
export const MAX_PASSAGE_LENGTH = 20_000;
export const MAX_PASSAGE_PARTS = 200;

/** How much of its passage a thread shows. */
export const QUOTE_LENGTH = 300;
