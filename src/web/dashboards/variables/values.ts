// Variables' values on their way between the address, the controls, a chart and the server.
import { allowedPart, isChoice } from '../../../common/dashboards/choices.ts';
import type { VariableState, VariableValues } from '../../../common/operations/dashboards.ts';
import type { ParameterValue } from '../../../common/parameters/definition.ts';
import { faultIn } from '../../../common/parameters/values.ts';
import type { Mark } from '../../queries/index.ts';
import type { ShownVariable } from '../view/source.ts';

export type Option = NonNullable<VariableState['options']>[number];

export const SEARCH_PREFIX = 'var-';

export function isSame(a: ParameterValue | undefined, b: ParameterValue | undefined): boolean {
  return JSON.stringify([a].flat()) === JSON.stringify([b].flat());
}

export function only(values: VariableValues, names: readonly string[]): VariableValues {
  return Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
}

/** The router reads `?var-n=7` as a number, and `?var-on=true` as a boolean. */
export function valuesIn(search: Record<string, unknown>, variables: ShownVariable[]): VariableValues {
  const given = variables.flatMap(({ name }): [string, ParameterValue][] => {
    const value = search[SEARCH_PREFIX + name];
    if (value === undefined) return [];
    return [[name, Array.isArray(value) ? value.map(String) : value === null ? null : String(value)]];
  });
  return Object.fromEntries(given);
}

/** As much of a value as the variable allows; undefined if that is nothing. */
export function fitted(
  variable: ShownVariable,
  value: ParameterValue,
  options: Option[],
): ParameterValue | undefined {
  if (isChoice(variable)) return allowedPart(variable, value, options);
  return Array.isArray(value) || faultIn({ ...variable, value }) ? undefined : value;
}

const PERIODS: Partial<Record<NonNullable<Mark['bucket']>, [months: number, days: number]>> = {
  year: [12, 0],
  quarter: [3, 0],
  month: [1, 0],
  week: [0, 7],
};

/** What a click on a mark makes of a variable. It takes `x`, unless it is named for the column of the series. */
export function valueAt(
  mark: Mark,
  { name, type }: ShownVariable,
  seriesColumn: string | undefined,
): ParameterValue | undefined {
  const takesSeries = seriesColumn?.toLowerCase() === name.toLowerCase();
  const picked = takesSeries ? mark.series : mark.x;
  if (picked === undefined || picked === null) return undefined;
  const text = String(picked);
  if (type === 'multiple_choice') return [text];
  const day = /^\d{4}-\d\d-\d\d/.exec(text)?.[0];
  if (!day || (type !== 'date' && type !== 'date_range')) return text;
  if (type === 'date') return day;
  const [months, days] = (!takesSeries && mark.bucket && PERIODS[mark.bucket]) || [0, 1];
  const last = new Date(day);
  last.setUTCMonth(last.getUTCMonth() + months, last.getUTCDate() + days - 1);
  return `${day}..${last.toISOString().slice(0, 10)}`;
}
