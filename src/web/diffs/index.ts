/** Highlighted lines of code, with or without changes. It brings the highlighter, so load it lazily. */
export { type Annotations, HunkLines } from './lines.tsx';
export { Placeholder, useApproached, WhenNear } from './near.tsx';
export type { DiffRow } from './rows.ts';
