/** Raise this with any change to the specs of schema.ts: an editor drops what its schema does not know. */
export const SCHEMA_VERSION = 2;

/** The name of the one shared type in a document's Y.Doc. */
export const CONTENT = 'content';
