export const MAX_FILE_BYTES = 64 * 1024 ** 2;

/** What one upload of several files may hold. */
export const BATCH_LIMITS = { files: 10_000, bytes: 256 * 1024 ** 2 };

export const MAX_LISTED = 1000;

/** A file has such a name, beside its place, until the whole of it has arrived. */
export const PARTIAL_PREFIX = '.aether-partial-';
