import type { ParameterDefinition, ParameterValue } from '../../common/parameters/definition.ts';
import { faultIn, hasValue } from '../../common/parameters/values.ts';

export function ownTimeZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone;
}

export function isDated(type: ParameterDefinition['type']): boolean {
  return type === 'date' || type === 'date_range';
}

/** Keeps as much of the value as the type and the choices allow, or else starts with one that they do. */
export function withFittingValue(definition: ParameterDefinition): ParameterDefinition {
  const { type, value, choices = [] } = definition;
  const kept = [value ?? []].flat().filter((item) => !faultIn({ ...definition, value: item }));
  const fitting = { ...definition, value: type === 'multiple_choice' ? kept : (kept[0] ?? null) };
  const first: Record<typeof type, ParameterValue> = {
    text: '',
    number: null,
    boolean: 'false',
    date: 'today',
    date_range: 'last 30 days',
    choice: choices[0] ?? null,
    multiple_choice: choices,
  };
  return hasValue(fitting) ? fitting : { ...definition, value: first[type] };
}

const TYPES_BY_NAME: [RegExp, ParameterDefinition['type']][] = [
  [/\.(start|end)$/, 'date_range'],
  [/^(is|has|include|only|show)_/, 'boolean'],
  [/(^|_)(date|day|since|until)$/, 'date'],
  [/^(n|top|min|max)(_|$)|(^|_)(limit|count|amount|threshold|days|year)$/, 'number'],
];

/** A first definition for a placeholder, with the type that its name suggests. */
export function guessParameter(name: string, placeholder: string): ParameterDefinition {
  const type = TYPES_BY_NAME.find(([pattern]) => pattern.test(placeholder.toLowerCase()))?.[1] ?? 'text';
  return withFittingValue({ name, type, value: null, ...(isDated(type) && { timeZone: ownTimeZone() }) });
}
