// From parameters as people define and fill them in, to the values that a query is given.
import { AetherError } from '../errors.ts';
import { NUMBER_PATTERN } from '../sql/binding.ts';
import type { Parameter, Parameters } from '../sql/parameter.ts';
import { parseRange, todayIn } from './dates.ts';
import type { ParameterDefinition, ParameterValues } from './definition.ts';

/** A range from a fixed day to a relative one is in order only on some days, so a value need fit just one of these. */
const FAR_DAYS = ['1000-01-01', '8000-01-01'];
const LISTED_CHOICES = 20;

/** What a value is in SQL, by placeholder: `name`, or `name.start` and `name.end`. Undefined if it does not fit. */
function bind(
  { name, type, value, choices = [] }: ParameterDefinition,
  today: () => string,
): Parameters | undefined {
  const one = (fits: boolean, parameter: Parameter): Parameters | undefined =>
    fits ? { [name]: parameter } : undefined;
  if (type === 'multiple_choice') {
    const chosen = new Set([value ?? []].flat());
    const inOrder = [...new Set(choices)].filter((choice) => chosen.has(choice));
    return one(inOrder.length === chosen.size, { type: 'text', value: inOrder });
  }
  if (typeof value !== 'string') return undefined;
  if (type === 'text') return one(!value.includes('\0'), { type, value });
  if (type === 'choice') return one(choices.includes(value), { type: 'text', value });
  const plain = value.trim().toLowerCase();
  if (type === 'number') return one(NUMBER_PATTERN.test(plain), { type, value: plain });
  if (type === 'boolean') return one(plain === 'true' || plain === 'false', { type, value: plain });
  const range = parseRange(value, today());
  if (!range) return undefined;
  if (type === 'date') return one(!/\.\.| to /.test(plain), { type, value: range.start });
  return {
    [`${name}.start`]: { type: 'date', value: range.start },
    [`${name}.end`]: { type: 'date', value: range.end },
  };
}

function expectation({ type, choices = [] }: ParameterDefinition): string {
  const listed = choices.slice(0, LISTED_CHOICES).join(', ') + (choices.length > LISTED_CHOICES ? ', …' : '');
  return {
    text: 'text without a NUL character',
    number: 'a number, such as 7 or -1.5',
    boolean: 'true or false',
    date: 'a date, such as 2024-03-01, yesterday or 7 days ago',
    date_range: 'a range, such as 2024-03-01..2024-03-31, last week or last 30 days',
    choice: `one of its choices (${listed})`,
    multiple_choice: `among its choices (${listed})`,
  }[type];
}

/** Choosing nothing counts as having no value, since SQL has no empty list. */
export function hasValue({ value }: ParameterDefinition): boolean {
  return typeof value === 'string' || Boolean(value?.length);
}

/** What is wrong with a parameter's value, in words that follow its name. Having none is not wrong. */
export function faultIn(definition: ParameterDefinition): string | undefined {
  if (!hasValue(definition) || FAR_DAYS.some((day) => bind(definition, () => day))) return undefined;
  return `must be ${expectation(definition)}, not ${JSON.stringify(definition.value).slice(0, 100)}`;
}

/** The definitions with other values. Throws if one of those is unknown or does not fit. */
export function withValues(
  definitions: ParameterDefinition[],
  values: ParameterValues,
): ParameterDefinition[] {
  const byName = new Map(definitions.map((definition) => [definition.name, definition]));
  for (const [name, value] of Object.entries(values)) {
    const definition = byName.get(name);
    if (!definition) {
      const names = [...byName.keys()].join(', ');
      throw refusal(name, `There is no parameter ${name}.`, names && `The parameters are: ${names}.`);
    }
    const fault = faultIn({ ...definition, value });
    if (fault) throw refusal(name, `The parameter ${name} ${fault}.`);
    byName.set(name, { ...definition, value });
  }
  return [...byName.values()];
}

/** Gives a time zone to the definitions that have none of their own. */
export function inZone<Definition extends ParameterDefinition>(
  definitions: Definition[],
  timeZone: string | undefined,
): Definition[] {
  return definitions.map((definition) => ({ ...definition, timeZone: definition.timeZone ?? timeZone }));
}

/** The values at a moment, by placeholder. Parameters that have no value are left out. */
export function resolveParameters(definitions: ParameterDefinition[], now: number): Parameters {
  const bound = definitions
    .filter(hasValue)
    .map((definition) => bind(definition, () => todayIn(definition.timeZone ?? 'UTC', now)));
  return Object.fromEntries(bound.flatMap((parameters) => Object.entries(parameters ?? {})));
}

/** The parameter that a placeholder belongs to: `period` for `period.start`. */
export function parameterNameOf(placeholder: string): string {
  return placeholder.split('.', 1)[0] ?? placeholder;
}

/** Says why `resolveParameters` gave nothing for a placeholder. */
export function unresolved(placeholder: string, definitions: ParameterDefinition[]): AetherError {
  const name = parameterNameOf(placeholder);
  const definition = definitions.find((candidate) => candidate.name === name);
  if (!definition) return refusal(name, `There is no parameter ${name}.`, 'Define it, then run again.');
  if (!hasValue(definition))
    return refusal(name, `The parameter ${name} has no value.`, 'Give it one, then run again.');
  if (/^\.(start|end)$/.test(placeholder.slice(name.length)) && definition.type === 'date_range')
    return refusal(name, `Today, the range ${name} (${definition.value}) ends before it starts.`);
  const forms = definition.type === 'date_range' ? `{{${name}.start}} and {{${name}.end}}` : `{{${name}}}`;
  return refusal(name, `{{${placeholder}}} stands for no value.`, `Write ${forms}.`);
}

function refusal(parameter: string, message: string, remedy?: string): AetherError {
  return new AetherError('invalid_input', message, { remedy: remedy || undefined, details: { parameter } });
}
