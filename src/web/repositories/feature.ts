import type { Feature } from '../shell/index.ts';

/** Gives /workspaces and /workspaces/$id. See `Feature`; this file loads with the shell, so it imports pages lazily. */
export const repositories: Feature = {
  routes: [],
};
