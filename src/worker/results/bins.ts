// Where the bars of a small histogram start and end, as text that a filter on the column would take.
import { isTemporal } from '../../common/results/columns.ts';
import type { StoredColumn } from '../../common/results/tasks.ts';
import { decimalText, digitsOf } from './decimals.ts';
import { scaleOf } from './expressions.ts';

const MOST_BINS = 20;
const DAY_MS = 86_400_000;
const TIME_UNITS_MS = [DAY_MS, 3_600_000, 60_000, 1000];

/** Rising, from at most `min` to above `max`. Empty where the values have no such scale. */
export function binEdges(column: StoredColumn, min: string, max: string): string[] {
  if (isTemporal(column.kind)) return timeEdges(min, max, column.kind === 'date');
  if (column.kind === 'float') return floatEdges(Number(min), Number(max));
  if ((column.kind !== 'integer' && column.kind !== 'decimal') || /[a-z]/i.test(min + max)) return [];
  const scale = scaleOf(column);
  return roundEdges(digitsOf(min, scale), digitsOf(max, scale)).map((edge) => decimalText(edge, scale));
}

/** Multiples of 1, 2 or 5 times a power of ten. */
function roundEdges(min: bigint, max: bigint): bigint[] {
  const least = (max - min) / BigInt(MOST_BINS) + 1n;
  const power = 10n ** BigInt(String(least).length - 1);
  const step = power * ([1n, 2n, 5n].find((factor) => factor * power >= least) ?? 10n);
  const first = min - (((min % step) + step) % step);
  return Array.from({ length: Number((max - first) / step) + 2 }, (_, bin) => first + BigInt(bin) * step);
}

function floatEdges(min: number, max: number): string[] {
  const exponent = Math.floor(Math.log10(max - min)) - 3;
  const [low, high] = [Math.floor(min / 10 ** exponent), Math.ceil(max / 10 ** exponent)];
  if (!Number.isSafeInteger(low) || !Number.isSafeInteger(high)) return [];
  return roundEdges(BigInt(low), BigInt(high)).map((edge) => String(Number(`${edge}e${exponent}`)));
}

function timeEdges(min: string, max: string, isDate: boolean): string[] {
  const [low, high] = [timeOf(min), timeOf(max)];
  if (Number.isNaN(high - low)) return [];
  const unit = isDate ? DAY_MS : (TIME_UNITS_MS.find((size) => high - low >= 5 * size) ?? 1000);
  const first = Math.floor(low / unit) * unit;
  const step = unit * (Math.floor((high - first) / unit / MOST_BINS) + 1);
  return Array.from({ length: Math.floor((high - first) / step) + 2 }, (_, bin) => {
    const [day = '', time = ''] = new Date(first + bin * step).toISOString().split('T');
    const date = day.replace(/^\+0*/, '');
    return unit === DAY_MS ? date : `${date} ${time.slice(0, 8)}`;
  });
}

/** To the second. NaN outside the years 1 to 9999, and for a time in another zone than UTC. */
function timeOf(text: string): number {
  const [, day, time = '00:00:00'] =
    /^(\d{4}-\d\d-\d\d)(?: ([\d:]{8})(?:\.\d+)?(?:\+00)?)?$/.exec(text) ?? [];
  return day ? Date.parse(`${day}T${time}Z`) : Number.NaN;
}
