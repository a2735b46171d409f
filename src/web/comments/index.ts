// The panels are loaded lazily, from their own files.

export { useKept } from './kept.ts';
export { type NewThread, useNewThread } from './new-thread.ts';
export { useThreadPlace } from './place.ts';
export { COMMENT_KEYS, useCommentKeys } from './shortcut.ts';
export { useChat } from './use-chat.ts';
export { useOpenCount, useThreads } from './use-threads.ts';
