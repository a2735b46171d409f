import { AsyncLocalStorage } from 'node:async_hooks';
import { destination, type Logger, pino, stdTimeFunctions } from 'pino';
import type { Config } from './config.ts';

export type Log = Logger;

/** The id of the request that the running code was started for. */
export const requestIds = new AsyncLocalStorage<string>();

/** JSON lines on stderr. Log an error as `{ err }`. Never log an operation's input: it may hold a secret. */
export function createLog(level: Config['logLevel']): Log {
  return pino(
    {
      level,
      base: null,
      mixin: () => ({ requestId: requestIds.getStore() }),
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    destination({ fd: 2, sync: true }),
  );
}
