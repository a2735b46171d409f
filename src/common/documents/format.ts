/** Raise this with any change to the specs of schema.ts: an editor drops what its schema does not know. */
export const SCHEMA_VERSION = 3;

/** The name of the shared type that holds a document's text. */
export const CONTENT = 'content';
