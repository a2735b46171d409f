import type { Feature } from '../shell/index.ts';

/** Gives /notebooks/$id. See `Feature`; this file loads with the shell, so it imports pages lazily. */
export const notebooks: Feature = {
  routes: [],
};
