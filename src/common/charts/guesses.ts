// The chart that a result gets until someone chooses one. A public page's is guessed on the server.

import { type Column, isNumeric, isTemporal } from '../results/columns.ts';
import { distinctlyNamed } from './names.ts';
import {
  bestLabel,
  bucketFor,
  type ColumnProfile,
  FEW_BARS,
  FEW_POINTS,
  groupingColumns,
  isAmount,
  isContinuous,
  LATITUDE,
  LONGITUDE,
  likelyMeasures,
  type Profile,
  seriesBeside,
  timeColumn,
} from './profile.ts';
import type { ChartSettings } from './settings.ts';

type Guess = Omit<ChartSettings, 'type'>;

export const MOST_FIGURES = 8;

const GUESSES = {
  map: guessMap,
  number: guessNumber,
  line: guessLine,
  bar: guessBar,
  histogram: guessHistogram,
  scatter: guessScatter,
};

/** The chart that someone would most likely have chosen for a result. */
export function guessChart(profile: Profile): ChartSettings {
  const type = likelyType(profile);
  return { type, ...GUESSES[type](profile) };
}

function likelyType(profile: Profile): keyof typeof GUESSES {
  const { columns, rowCount } = profile;
  const amounts = columns.filter(isAmount);
  const [amount, otherAmount] = amounts;
  if ([LATITUDE, LONGITUDE].every((pattern) => amounts.some(({ name }) => pattern.test(name)))) return 'map';
  if (rowCount <= 1 && amount) return 'number';
  if (timeColumn(profile)) return 'line';
  if (bestLabel(profile)) return 'bar';
  if (!amount) return 'number';
  if (!otherAmount) return 'histogram';
  const isOneRowEach = amount.kind === 'integer' && amount.distinct === rowCount && rowCount <= FEW_POINTS;
  return isOneRowEach ? 'line' : 'scatter';
}

/** Big numbers for a result, which takes no look at its values. */
export function guessFigures({ columns, rowCount }: { columns: Column[]; rowCount: number }): ChartSettings {
  const [first] = columns;
  // A lone name or date is shown as it is.
  if (rowCount === 1 && first && !columns.some(isAmount))
    return { type: 'number', y: [{ fn: 'max', column: first.name }] };
  const unprofiled = distinctlyNamed(columns).map((column) => ({ ...column, distinct: 0, filled: 0 }));
  return { type: 'number', ...guessNumber({ columns: unprofiled, rowCount }) };
}

export function guessMap(profile: Profile): Guess {
  const { columns } = profile;
  const [latitude, longitude] = [LATITUDE, LONGITUDE].map(
    (pattern) => columns.find(({ name, kind }) => isNumeric(kind) && pattern.test(name))?.name,
  );
  const country =
    columns.find(({ name }) => /country|nation|^iso/i.test(name)) ?? groupingColumns(profile)[0];
  return { x: country?.name, latitude, longitude, y: likelyMeasures(columns) };
}

export function guessNumber({ columns, rowCount }: Profile): Guess {
  const amounts = rowCount === 1 ? columns.filter(isAmount).slice(0, MOST_FIGURES) : [];
  return {
    y:
      amounts.length > 0 ? amounts.map(({ name }) => ({ fn: 'sum', column: name })) : likelyMeasures(columns),
  };
}

export function guessScatter({ columns }: Profile): Guess {
  const amounts = columns.filter(isAmount);
  const others = columns.filter((column) => !isAmount(column));
  const x = amounts.length > 1 ? amounts[0] : (others.find(isContinuous) ?? others[0] ?? amounts[0]);
  return { x: x?.name, y: likelyMeasures(columns.filter((column) => column !== x)) };
}

export function guessHistogram({ columns }: Profile): Guess {
  return {
    x: (columns.find(isAmount) ?? columns.find(({ kind }) => isNumeric(kind)))?.name,
    y: [{ fn: 'count' }],
  };
}

export function guessLine(profile: Profile): Guess {
  return guessAlong(timeColumn(profile) ?? bestLabel(profile), profile);
}

export function guessBar(profile: Profile): Guess {
  return guessAlong(bestLabel(profile) ?? timeColumn(profile), profile);
}

function guessAlong(chosen: ColumnProfile | undefined, profile: Profile): Guess {
  const x = chosen ?? profile.columns[0];
  const y = likelyMeasures(profile.columns.filter((column) => column !== x));
  if (!x) return { y };
  if (isTemporal(x.kind)) return { x: x.name, bucket: bucketFor(x), y, series: seriesBeside(x, profile) };
  const series = x.distinct <= FEW_BARS ? seriesBeside(x, profile) : undefined;
  // A query that gives one row a bar has chosen their order.
  const isOneEach = series !== undefined || profile.rowCount <= x.distinct + 1;
  if (!isNumeric(x.kind)) return { x: x.name, y, series, sort: isOneEach ? undefined : 'value' };
  return { x: x.name, y, series, sort: chosen && isOneEach && profile.isOrdered ? 'source' : undefined };
}
