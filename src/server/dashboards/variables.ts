// From what is chosen for a variable to what its queries are given.
import type { Variable } from '../../common/dashboards/definition.ts';
import { ALL, MAX_OPTIONS } from '../../common/dashboards/limits.ts';
import { AetherError } from '../../common/errors.ts';
import type { VariableState } from '../../common/operations/dashboards.ts';
import type { ParameterValue } from '../../common/parameters/definition.ts';
import { faultIn, resolveParameters } from '../../common/parameters/values.ts';
import type { Parameters } from '../../common/sql/parameter.ts';
import type { Made } from './cache.ts';

export type Options = NonNullable<VariableState['options']>;

export function isChoice({ type }: Variable): boolean {
  return type === 'choice' || type === 'multiple_choice';
}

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

function isAll({ allowAll }: Variable, value: ParameterValue): boolean {
  return Boolean(allowAll) && [value].flat().includes(ALL);
}

/** The nearest to `wanted` that the options allow: a part of it, else the default, else All, else the first. */
export function fitted(
  variable: Variable,
  wanted: ParameterValue | undefined,
  options: Options | null,
): ParameterValue {
  if (!options) return wanted !== undefined && !faultOf(variable, wanted, null) ? wanted : variable.value;
  const offered = new Set(options.map(({ value }) => value));
  for (const candidate of [wanted, variable.value]) {
    if (candidate === undefined) continue;
    const chosen = [candidate ?? []].flat();
    if (isAll(variable, candidate) || (variable.allowAll && chosen.length === 0)) return ALL;
    const kept = chosen.filter((value) => offered.has(value));
    if (kept[0] !== undefined) return variable.type === 'choice' ? kept[0] : kept;
  }
  if (variable.allowAll) return ALL;
  const first = options[0]?.value ?? null;
  return variable.type === 'choice' || first === null ? first : [first];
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
