import { AetherError } from '../../../common/errors.ts';
import type { Counters } from './shared-state.ts';

export interface RateLimit {
  key: string;
  most: number;
  windowMs: number;
  /** Completes "Too many ...". */
  of: string;
}

/** Adds to a limit's count, and throws if that takes it past the limit. An amount of 0 only checks. */
export async function spend(counters: Counters, limit: RateLimit, amount = 1): Promise<void> {
  const { total, resetsInMs } = await counters.add(limit.key, amount, limit.windowMs);
  if (total <= limit.most) return;
  const retryAfterSeconds = Math.ceil(resetsInMs / 1000);
  const wait =
    retryAfterSeconds > 90 ? `${Math.ceil(retryAfterSeconds / 60)} minutes` : `${retryAfterSeconds} seconds`;
  throw new AetherError('rate_limited', `Too many ${limit.of}.`, {
    remedy: `Try again in ${wait}.`,
    details: { retryAfterSeconds },
  });
}
