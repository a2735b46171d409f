import type { Usage } from '../../common/chats/events.ts';
import type { Endpoint } from './records.ts';

/** Tokenisers differ. This is for where no provider has counted. */
export const BYTES_PER_TOKEN = 3.5;

/** Input that is put in the cache costs this much more. */
const CACHE_WRITE_FACTOR = 1.25;

export interface Counts {
  /** All of it, whether cached, written to the cache or neither. */
  input?: number | undefined;
  cached?: number | undefined;
  written?: number | undefined;
  output?: number | undefined;
}

export function usageOf(endpoint: Endpoint, counts: Counts): Usage {
  const [input, cached, written, output] = [counts.input, counts.cached, counts.written, counts.output].map(
    (count = 0) => Math.max(0, Math.round(count)),
  ) as [number, number, number, number];
  const uncached = Math.max(0, input - cached) + written * (CACHE_WRITE_FACTOR - 1);
  const cost = uncached * endpoint.inputPrice + cached * endpoint.cachedPrice + output * endpoint.outputPrice;
  return { inputTokens: input, cachedTokens: cached, outputTokens: output, cost: cost / 1e6 };
}
