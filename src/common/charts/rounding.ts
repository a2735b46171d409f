import type { ColumnKind } from '../results/columns.ts';
import type { TimeBucket } from '../results/views.ts';

const MINUTE = 60_000;
export const DAY = 1440 * MINUTE;
const BUCKET_LENGTHS: [TimeBucket, number][] = [
  ['minute', MINUTE],
  ['hour', 60 * MINUTE],
  ['day', DAY],
  ['week', 7 * DAY],
  ['month', 30 * DAY],
  ['quarter', 91 * DAY],
];

/** The finest bucket that cuts a span of milliseconds into at most so many parts. */
export function finestBucket(span: number, most: number, kind: ColumnKind): TimeBucket {
  const usable = BUCKET_LENGTHS.filter(([, length]) => kind !== 'date' || length >= DAY);
  return usable.find(([, length]) => span / length + 2 <= most)?.[0] ?? 'year';
}

/** The least of 1, 2 or 5 times a power of ten that cuts a span into at most so many ranges. */
export function roundWidth(span: number, most: number, kind: ColumnKind): { step: number; power: number } {
  const least = Math.max(span / Math.max(most - 1, 1), kind === 'integer' ? 1 : 0) || 1;
  const power = Math.floor(Math.log10(least));
  return { step: [1, 2, 5].find((step) => step * 10 ** power >= least) ?? 10, power };
}
