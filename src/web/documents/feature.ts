import type { Feature } from '../shell/index.ts';

/** Gives /documents/$id. See `Feature`; this file loads with the shell, so it imports pages lazily. */
export const documents: Feature = {
  routes: [],
};
