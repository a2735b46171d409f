export const QUESTION_KINDS = ['single', 'multiple', 'text'] as const;
export type QuestionKind = (typeof QUESTION_KINDS)[number];

export const MAX_OPTIONS = 20;
export const MAX_OPTION_LENGTH = 200;
export const MAX_PROMPT_LENGTH = 1000;
export const MAX_ANSWER_LENGTH = 10_000;

/** In one document, answered and withdrawn ones included. */
export const MAX_QUESTIONS = 1000;

/** The most blocks that one decision links to. */
export const MAX_LINKED_BLOCKS = 200;
