// Which of its options a choice has.
import type { ParameterValue } from '../parameters/definition.ts';
import type { Variable } from './definition.ts';
import { ALL } from './limits.ts';

type Choice = Pick<Variable, 'type' | 'value' | 'allowAll'>;
type Options = readonly { value: string }[];

export function isChoice({ type }: Pick<Variable, 'type'>): boolean {
  return type === 'choice' || type === 'multiple_choice';
}

export function isAll({ allowAll }: Choice, value: ParameterValue): boolean {
  return Boolean(allowAll) && [value].flat().includes(ALL);
}

/** As much of a value as the options allow; undefined if that is nothing. Choosing none is choosing All. */
export function allowedPart(
  choice: Choice,
  value: ParameterValue,
  options: Options,
): ParameterValue | undefined {
  const chosen = [value ?? []].flat();
  if (isAll(choice, value) || (choice.allowAll && chosen.length === 0)) return ALL;
  const offered = new Set(options.map((option) => option.value));
  const kept = chosen.filter((one) => offered.has(one));
  return choice.type === 'multiple_choice' && kept.length > 0 ? kept : kept[0];
}

/** What the options allow of the default, else All, else the first. */
export function defaultAmong(choice: Choice, options: Options): ParameterValue {
  const first = options[0] && allowedPart(choice, options[0].value, options);
  return allowedPart(choice, choice.value, options) ?? (choice.allowAll ? ALL : (first ?? null));
}
