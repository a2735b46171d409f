// The address and limits of a run's terminal socket. They stand apart from its frames, in `terminal.ts`, so
// that a browser need not load zod.

/** The agent's terminal, unless the number of a shell is given. */
export function terminalPath(runId: string, shell?: number): string {
  const query = shell === undefined ? '' : `?shell=${shell}`;
  return `/api/v1/socket/runs/${encodeURIComponent(runId)}/terminal${query}`;
}

export const DEFAULT_SIZE = { cols: 120, rows: 32 };
export const MAX_SIZE = { cols: 500, rows: 200 };
export const SCROLLBACK_LINES = 5000;

/** The largest binary frame that a client may send. Split a longer paste. */
export const MAX_INPUT_BYTES = 64 * 1024;

export const MAX_SHELLS = 8;
export const MAX_IMAGE_BYTES = 20 * 1024 * 1024;
