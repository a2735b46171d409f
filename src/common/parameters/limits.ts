export const MAX_PARAMETERS = 100;
export const MAX_CHOICES = 1000;
export const MAX_CHOICE_LENGTH = 1000;
export const MAX_LABEL_LENGTH = 200;
export const MAX_VALUE_LENGTH = 10_000;
export const MAX_PARAMETER_NAME_LENGTH = 63;

export const PARAMETER_NAME_PATTERN = /^[\p{L}_][\p{L}\p{N}_]*$/u;
export const PARAMETER_NAME_RULE = 'must start with a letter, and hold only letters, digits and underscores';

export function isParameterName(name: string): boolean {
  return name.length <= MAX_PARAMETER_NAME_LENGTH && PARAMETER_NAME_PATTERN.test(name);
}
