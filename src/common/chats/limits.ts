export const MAX_MESSAGE_LENGTH = 100_000;

/** In one message. */
export const MAX_IMAGES = 10;
export const MAX_FILES = 10;
export const MAX_FILES_LENGTH = 300_000;

/** How often one turn may ask the model. */
export const MAX_STEPS = 50;

/** The most characters of a tool's result that a model gets. */
export const MAX_RESULT_LENGTH = 30_000;

/** The longest that every provider takes. */
export const MAX_TOOL_NAME_LENGTH = 64;
