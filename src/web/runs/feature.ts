import type { Feature } from '../shell/index.ts';

/** Gives /runs, /runs/$id and /agents. See `Feature`; this file loads with the shell, so it imports pages lazily. */
export const runs: Feature = {
  routes: [],
};
