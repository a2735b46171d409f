import type { ChartSettings, ChartType } from '../../../common/charts/settings.ts';
import type { Column } from '../../../common/results/columns.ts';
import { distinctlyNamed } from './names.ts';
import { bestLabel, FEW_POINTS, isAmount, LATITUDE, LONGITUDE, type Profile, timeColumn } from './profile.ts';
import { CHART_TYPES } from './types/index.ts';

/** The chart that someone would most likely have chosen for a result. */
export function guessChart(profile: Profile): ChartSettings {
  const type = likelyType(profile);
  return { type, ...CHART_TYPES[type].guess(profile) };
}

function likelyType(profile: Profile): ChartType {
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
  return { type: 'number', ...CHART_TYPES.number.guess({ columns: unprofiled, rowCount }) };
}

/** A chart as another type. Its title stays, and so do its columns and measures where they still suit. */
export function changeType(settings: ChartSettings, type: ChartType, profile: Profile): ChartSettings {
  const [from, to] = [CHART_TYPES[settings.type], CHART_TYPES[type]];
  if (from === to || (to.family && from.family === to.family)) return { ...settings, type };
  const used = [settings.x, settings.series, settings.y[0]?.column];
  const isUsed = (name: string): number => Number(used.includes(name));
  const columns = profile.columns.toSorted((a, b) => isUsed(b.name) - isUsed(a.name));
  const keepsMeasures = [from, to].every(({ measures }) => measures && !measures.isPlain);
  return {
    type,
    title: settings.title,
    ...to.guess({ ...profile, columns }),
    ...(keepsMeasures && { y: settings.y, format: settings.format }),
  };
}
