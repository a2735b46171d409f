import { AetherError } from '../../common/errors.ts';
import type { Log } from './log.ts';

/** Codes from Node, SQLite and PostgreSQL that mean a part of the installation is away or full, not a bug. */
const OUTAGE_CODE =
  /^(ECONNREFUSED|ECONNRESET|ETIMEDOUT|EHOSTUNREACH|EAI_AGAIN|ENOSPC|EDQUOT|SQLITE_(FULL|BUSY|IOERR\w*)|57P0\d|08\w{3}|53\w{3})$/;
/** `pg` gives these no code. */
const LOST_CONNECTION =
  /^(Connection terminated|timeout exceeded when trying to connect|Client has encountered)/;
const POSTGRES_DEADLOCK = '40P01';

/** A service that Aether stands on is away. */
export class Outage extends AetherError {
  constructor(message: string, options: { remedy?: string; cause?: unknown } = {}) {
    super('unavailable', message, options);
  }
}

function outageCodeOf(error: unknown): string | undefined {
  const { code, message } = (error ?? {}) as Partial<NodeJS.ErrnoException>;
  if (OUTAGE_CODE.test(String(code))) return code;
  return !code && LOST_CONNECTION.test(String(message)) ? 'the connection was lost' : undefined;
}

/** Whether the same work should succeed later, so that background work is to wait rather than fail. */
export function isOutage(error: unknown): boolean {
  return error instanceof Outage || outageCodeOf(error) !== undefined;
}

/** The error to show a client. An unexpected one is logged, and its text, which could hold anything, withheld. */
export function publicError(error: unknown, log: Log): AetherError {
  if (error instanceof AetherError) return error;
  log.error({ err: error }, 'unexpected failure');
  if ((error as { code?: unknown } | null)?.code === POSTGRES_DEADLOCK) {
    return new AetherError('unavailable', 'This clashed with another change, and was not made.', {
      remedy: 'Try again.',
    });
  }
  const code = outageCodeOf(error);
  return code
    ? new Outage(`The server cannot use its storage just now (${code}).`, {
        remedy: "Try again shortly. If this lasts, check the server's disk and database.",
      })
    : new AetherError('internal', 'The server hit an unexpected error.', {
        remedy: "Try again. The server's log has the details.",
      });
}
