// Periods with no rows make no group, but still take their room along an axis.
import { momentOf } from '../../../common/charts/moments.ts';
import { DAY } from '../../../common/charts/rounding.ts';
import type { Value } from '../../../common/results/columns.ts';
import type { TimeBucket } from '../../../common/results/views.ts';

/** Coarsest first. */
const STEPS: Record<TimeBucket, { months: number } | { length: number }> = {
  year: { months: 12 },
  quarter: { months: 3 },
  month: { months: 1 },
  week: { length: 7 * DAY },
  day: { length: DAY },
  hour: { length: DAY / 24 },
  minute: { length: DAY / 1440 },
};

/**
 * Ordered dates with those between them, a bucket apart. With no bucket, the step is the coarsest that
 * meets them all. They stay as they are if that takes more than `most`.
 */
export function everyPeriod(xs: Value[], bucket: TimeBucket | undefined, most: number): Value[] {
  const dated = new Map(xs.map((x) => [momentOf(x), x]));
  dated.delete(Number.NaN);
  const moments = [...dated.keys()];
  if (moments.length < 2) return xs;
  const [first, last] = [Math.min(...moments), Math.max(...moments)];
  const steps = (bucket ? [STEPS[bucket]] : Object.values(STEPS))
    .map((step) => momentsFrom(first, last, step, most))
    .find((all) => all.filter((moment) => dated.has(moment)).length === dated.size);
  const undated = xs.filter((x) => Number.isNaN(momentOf(x)));
  if (!steps || dated.size + undated.length < xs.length) return xs;
  const model = String(dated.get(first));
  const textOf = (moment: number): string =>
    new Date(moment).toISOString().replace('T', ' ').slice(0, Math.min(model.length, 19)) + model.slice(19);
  const all = steps.map((moment) => dated.get(moment) ?? textOf(moment));
  return [...(moments[0] === first ? all : all.reverse()), ...undated];
}

function momentsFrom(first: number, last: number, step: (typeof STEPS)[TimeBucket], most: number): number[] {
  const start = new Date(first);
  const moments: number[] = [];
  for (let count = 0; count < most; count++) {
    const moment =
      'months' in step
        ? new Date(first).setUTCMonth(start.getUTCMonth() + count * step.months)
        : first + count * step.length;
    if (moment > last) break;
    moments.push(moment);
  }
  return moments;
}
