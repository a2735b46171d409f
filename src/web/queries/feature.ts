import type { Feature } from '../shell/index.ts';

/** Gives /connectors and /connectors/$id. See `Feature`; this file loads with the shell, so it imports pages lazily. */
export const queries: Feature = {
  routes: [],
};
