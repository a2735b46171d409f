// From what is chosen for a variable to what its queries are given.
import { allowedPart, defaultAmong, isAll } from '../../common/dashboards/choices.ts';
import type { Variable } from '../../common/dashboards/definition.ts';
import { ALL, MAX_OPTIONS } from '../../common/dashboards/limits.ts';
import { AetherError } from '../../common/errors.ts';
import type { VariableState } from '../../common/operations/dashboards.ts';
import type { ParameterValue } from '../../common/parameters/definition.ts';
import { faultIn, resolveParameters } from '../../common/parameters/values.ts';
import type { Parameters } from '../../common/sql/parameter.ts';
import type { Made } from './cache.ts';

export type Options = NonNullable<VariableState['options']>;

export function optionsIn({ name }: Variable, { result, rows }: Made): Options {
  if (result.cut || rows.length < result.rowCount) {
    const most = MAX_OPTIONS.toLocaleString('en');
    throw new AetherError(
      'too_large',
      `The query for the options of ${name} gives too much: at most ${most} rows.`,
      {
        remedy: 'Use `select distinct`, or make it depend on another variable.',
      },
    );
  }
  const labels = new Map(rows.flatMap(([value, label]) => (value === null ? [] : [[String(value), label]])));
  labels.delete(ALL);
  return [...labels].map(([value, label]) => ({ value, label: label?.toString() }));
}

/** What is wrong with a value, in words that follow the variable's name. */
export function faultOf(
  variable: Variable,
  value: ParameterValue,
  options: Options | null,
): string | undefined {
  if (isAll(variable, value)) return undefined;
  return faultIn({ ...variable, value, choices: options?.map((option) => option.value) });
}

/** The nearest to `wanted` that the options allow: a part of it, else the default, else All, else the first. */
export function fitted(
  variable: Variable,
  wanted: ParameterValue | undefined,
  options: Options | null,
): ParameterValue {
  if (!options) return wanted !== undefined && !faultOf(variable, wanted, null) ? wanted : variable.value;
  return (
    (wanted === undefined ? undefined : allowedPart(variable, wanted, options)) ??
    defaultAmong(variable, options)
  );
}

/** By placeholder. `{{name.all}}` says whether All is chosen. */
export function bound(
  variable: Variable,
  value: ParameterValue,
  options: Options | null,
  now: number,
): Parameters {
  const { name } = variable;
  const choices = options?.map((option) => option.value);
  const all = isAll(variable, value);
  return {
    ...(choices && { [`${name}.all`]: { type: 'boolean', value: String(all) } }),
    ...(all
      ? { [name]: { type: 'text', value: choices ?? [] } }
      : resolveParameters([{ ...variable, value, choices }], now)),
  };
}
