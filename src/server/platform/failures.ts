import { AetherError } from '../../common/errors.ts';
import type { Log } from './log.ts';

/** Codes from Node, SQLite and PostgreSQL that mean a part of the installation is away or full, not a bug. */
const OUTAGE_CODE = /^(ECONNREFUSED|ECONNRESET|ENOSPC|SQLITE_(FULL|BUSY|IOERR\w*)|57P0\d|08\w{3}|53\w{3})$/;
const POSTGRES_DEADLOCK = '40P01';

/** The error to show a client. An unexpected one is logged, and its text, which could hold anything, withheld. */
export function publicError(error: unknown, log: Log): AetherError {
  if (error instanceof AetherError) return error;
  log.error({ err: error }, 'unexpected failure');
  const code = String((error as { code?: unknown } | null)?.code);
  if (code === POSTGRES_DEADLOCK) {
    return new AetherError('unavailable', 'This clashed with another change, and was not made.', {
      remedy: 'Try again.',
    });
  }
  return OUTAGE_CODE.test(code)
    ? new AetherError('unavailable', `The server cannot use its storage just now (${code}).`, {
        remedy: "Try again shortly. If this lasts, check the server's disk and database.",
      })
    : new AetherError('internal', 'The server hit an unexpected error.', {
        remedy: "Try again. The server's log has the details.",
      });
}
