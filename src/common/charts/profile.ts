// What a result holds, and the questions that first guesses ask of it.

import { type Column, isNumeric, isTemporal } from '../results/columns.ts';
import type { TimeBucket } from '../results/views.ts';
import { finestBucket } from './rounding.ts';
import type { ChartMeasure } from './settings.ts';

/** A column, with what the whole result holds in it. */
export interface ColumnProfile extends Column {
  distinct: number;
  /** How many rows have a value. */
  filled: number;
  /** Milliseconds from its first date to its last. */
  span?: number;
}

export interface Profile {
  columns: ColumnProfile[];
  rowCount: number;
  /** Whether the query says `order by`. */
  isOrdered?: boolean;
}

const FEW_SERIES = 8;
export const FEW_BARS = 60;
export const FEW_POINTS = 200;
const FEW_BUCKETS = 100;

export const LATITUDE = /(^|[_ ])lat(itude)?$/i;
export const LONGITUDE = /(^|[_ ])(lon|lng|long|longitude)$/i;

/** Numbers that name or date a thing are not worth adding up. */
export function isAmount({ name, kind }: Column): boolean {
  const isLabel =
    /(^|[_ ])(id|key|code|zip|year|yr|quarter|qtr|month|week|day|dow|hour|extract|date_part)$/i.test(name) ||
    /[a-z]I[dD]$/.test(name);
  return isNumeric(kind) && !isLabel;
}

export function isContinuous({ kind }: Column): boolean {
  return isTemporal(kind) || isNumeric(kind);
}

/** The sum of the first amount, or else a count. */
export function likelyMeasures(columns: Column[]): ChartMeasure[] {
  const amount = columns.find(
    (column) => isAmount(column) && !LATITUDE.test(column.name) && !LONGITUDE.test(column.name),
  );
  return [amount ? { fn: 'sum', column: amount.name } : { fn: 'count' }];
}

export function labelColumns({ columns }: Profile): ColumnProfile[] {
  return columns.filter((column) => !isAmount(column) && !isTemporal(column.kind));
}

export function timeColumn({ columns }: Profile): ColumnProfile | undefined {
  return columns.find((column) => isTemporal(column.kind) && column.distinct > 1);
}

/** The columns to group by, best first: well filled, with a few values, and names before numbers. */
export function groupingColumns(profile: Profile): ColumnProfile[] {
  const faults = ({ distinct, filled, kind }: ColumnProfile): number =>
    (distinct < 2 ? 4 : 0) +
    (filled < profile.rowCount * 0.75 ? 3 : 0) +
    (distinct > FEW_BARS ? 2 : 0) +
    (isNumeric(kind) ? 1 : 0);
  const labels = labelColumns(profile).toSorted((a, b) => faults(a) - faults(b));
  return [...labels, ...profile.columns.filter((column) => !labels.includes(column))];
}

/** A column that names each of a few amounts, or else the one that sorts most rows into a few groups. */
export function bestLabel(profile: Profile): ColumnProfile | undefined {
  const { rowCount } = profile;
  const labels = labelColumns(profile);
  const hasAmount = profile.columns.some(isAmount);
  const usable = labels.filter(({ distinct, filled }) => distinct > 1 && filled >= rowCount * 0.75);
  const few = usable.filter(({ distinct }) => distinct <= FEW_BARS);
  const naming = few.find(({ distinct, kind }) => hasAmount && distinct === rowCount && !isNumeric(kind));
  const ranked = hasAmount ? few : few.toSorted((a, b) => a.distinct - b.distinct);
  const grouping = ranked.find(({ name }) => !/id$/i.test(name)) ?? ranked[0];
  return naming ?? grouping ?? usable.find(({ kind }) => !isNumeric(kind)) ?? labels[0];
}

/** A column with which the rows look like those of `group by x, other`. */
export function seriesBeside(x: ColumnProfile, profile: Profile): string | undefined {
  const { rowCount } = profile;
  const completesKey = ({ distinct }: ColumnProfile): boolean =>
    distinct > 1 && distinct <= FEW_SERIES && x.distinct < rowCount && x.distinct * distinct >= rowCount;
  return labelColumns(profile).find((column) => column !== x && completesKey(column))?.name;
}

export function bucketFor({ distinct, span, kind }: ColumnProfile): TimeBucket | undefined {
  return span === undefined || distinct <= FEW_POINTS ? undefined : finestBucket(span, FEW_BUCKETS, kind);
}
