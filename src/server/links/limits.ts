// How much the visitors of one link may ask for in a minute.
import { MINUTE, type Platform, spend } from '../platform/index.ts';
import type { Visit } from './source.ts';

const FROM_ONE_ADDRESS = { pages: 120, reads: 1200, queries: 300 };
const QUERIES_FROM_ALL = 3000;

const EACH = { windowMs: MINUTE, of: 'requests for this page' };

export type Asked = keyof typeof FROM_ONE_ADDRESS;

export function spendOn(
  { counters }: Platform,
  { link, call }: Visit,
  asked: Asked,
  amount = 1,
): Promise<void> {
  const key = `link-${asked}:${link.id}:${call.address}`;
  return spend(counters, { ...EACH, key, most: FROM_ONE_ADDRESS[asked] }, amount);
}

/** The address's own limit comes first, so that one visitor cannot use up that of all. */
export async function spendOnQueries(platform: Platform, visit: Visit, amount: number): Promise<void> {
  await spendOn(platform, visit, 'queries', amount);
  await spend(
    platform.counters,
    { ...EACH, key: `link-queries:${visit.link.id}`, most: QUERIES_FROM_ALL },
    amount,
  );
}
