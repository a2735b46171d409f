// The address and limits of a run's terminal socket. They stand apart from its frames, in `terminal.ts`, so
// that a browser need not load zod.

export function terminalPath(runId: string): string {
  return `/api/v1/socket/runs/${encodeURIComponent(runId)}/terminal`;
}

export const DEFAULT_SIZE = { cols: 120, rows: 32 };
export const MAX_SIZE = { cols: 500, rows: 200 };
export const SCROLLBACK_LINES = 5000;

/** The largest binary frame that a client may send. Split a longer paste. */
export const MAX_INPUT_BYTES = 64 * 1024;
