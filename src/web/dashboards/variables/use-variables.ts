import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { defaultAmong, isChoice } from '../../../common/dashboards/choices.ts';
import type { VariableValues } from '../../../common/operations/dashboards.ts';
import type { ParameterValue } from '../../../common/parameters/definition.ts';
import type { BoardSource, ShownVariable } from '../view/source.ts';
import { fitted, isSame, type Option, only, SEARCH_PREFIX, valuesIn } from './values.ts';

export interface VariableControl {
  variable: ShownVariable;
  value: ParameterValue;
  /** Undefined until they have come. */
  options: Option[] | undefined;
  /** Why there are none. */
  problem: string | undefined;
}

export interface Variables {
  controls: VariableControl[];
  /** Those in the address that fit. */
  values: VariableValues;
  /** Those in the address that cannot be checked until their options have come. */
  unsettled: string[];
  /** Undefined puts one back to its default. */
  set(changes: Record<string, ParameterValue | undefined>): void;
}

function hasQuery(variable: ShownVariable): boolean {
  return isChoice(variable) && !variable.choices?.length;
}

/** The variables' values, which live in the address, and their options. */
export function useVariables(all: ShownVariable[], source: BoardSource): Variables {
  const variables = source.options ? all : [];
  const navigate = useNavigate();
  const given = valuesIn(useSearch({ strict: false }), variables);
  const fitting = (optionsOf: (variable: ShownVariable) => Option[] | undefined): VariableValues =>
    Object.fromEntries(
      variables.flatMap((variable) => {
        if (!Object.hasOwn(given, variable.name)) return [];
        const value = given[variable.name] as ParameterValue;
        const options = optionsOf(variable);
        const kept = options ? fitted(variable, value, options) : value;
        return kept === undefined ? [] : [[variable.name, kept]];
      }),
    );
  const listed = (variable: ShownVariable): Option[] | undefined =>
    hasQuery(variable) ? undefined : [...new Set(variable.choices)].map((value) => ({ value }));

  const asked = only(
    fitting(listed),
    variables.flatMap(({ uses }) => uses),
  );
  const states = useQuery({
    queryKey: ['board', 'options', source.key, asked],
    queryFn: ({ signal }) => source.options?.(asked, signal) ?? [],
    enabled: variables.some(hasQuery),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
  });
  const stateOf = ({ name }: ShownVariable): NonNullable<typeof states.data>[number] | undefined =>
    states.data?.find((state) => state.name === name);
  const optionsOf = (variable: ShownVariable): Option[] | undefined =>
    listed(variable) ?? stateOf(variable)?.options ?? undefined;
  const values = fitting(optionsOf);

  function controlOf(variable: ShownVariable): VariableControl {
    const options = optionsOf(variable);
    const usual = options && isChoice(variable) ? defaultAmong(variable, options) : variable.value;
    const value = Object.hasOwn(values, variable.name) ? (values[variable.name] ?? null) : usual;
    const problem = hasQuery(variable) ? (stateOf(variable)?.error ?? states.error)?.message : undefined;
    return { variable, value, options, problem };
  }

  function set(changes: Record<string, ParameterValue | undefined>): void {
    const entries = Object.entries(changes).map(([name, value]) => {
      const isDefault = isSame(value, variables.find((variable) => variable.name === name)?.value);
      return [SEARCH_PREFIX + name, isDefault ? undefined : value];
    });
    const search = (before: object): object => ({ ...before, ...Object.fromEntries(entries) });
    void navigate({ to: '.', search, hash: true, resetScroll: false });
  }

  const isLoading = states.isPending || states.isPlaceholderData;
  const unsettled = variables.filter((one) => isLoading && hasQuery(one) && Object.hasOwn(given, one.name));
  return { controls: variables.map(controlOf), values, unsettled: unsettled.map(({ name }) => name), set };
}
