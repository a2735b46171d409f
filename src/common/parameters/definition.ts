import * as z from 'zod';
import { isTimeZone } from './dates.ts';
import {
  MAX_CHOICE_LENGTH,
  MAX_CHOICES,
  MAX_LABEL_LENGTH,
  MAX_PARAMETER_NAME_LENGTH,
  MAX_PARAMETERS,
  MAX_VALUE_LENGTH,
  PARAMETER_NAME_PATTERN,
  PARAMETER_NAME_RULE,
} from './limits.ts';
import { faultIn } from './values.ts';

const choices = z.array(z.string().max(MAX_CHOICE_LENGTH)).max(MAX_CHOICES);

const parameterValue = z
  .union([z.string().max(MAX_VALUE_LENGTH), choices, z.null()])
  .describe('As typed, such as `7`, `true` or `last week`; a list for a multiple choice');
export type ParameterValue = z.output<typeof parameterValue>;

/** Values for one run, by the parameter's name. They take the place of the definitions' own. */
export const parameterValues = z.record(z.string().max(200), parameterValue);
export type ParameterValues = z.output<typeof parameterValues>;

export const parameterFields = z.strictObject({
  name: z.string().max(MAX_PARAMETER_NAME_LENGTH).regex(PARAMETER_NAME_PATTERN, PARAMETER_NAME_RULE),
  type: z.enum(['text', 'number', 'boolean', 'date', 'date_range', 'choice', 'multiple_choice']),
  value: parameterValue,
  label: z.string().max(MAX_LABEL_LENGTH).optional().describe('Shown in place of the name'),
  choices: choices.optional().describe('What a single or multiple choice allows'),
  timeZone: z
    .string()
    .max(100)
    .refine(isTimeZone, 'must be a time zone, such as Europe/London')
    .optional()
    .describe('Decides what day “today” is; UTC unless given'),
});
export type ParameterDefinition = z.output<typeof parameterFields>;

/** A named, typed input of a page. It may be without a value, but cannot have one that its type refuses. */
export const parameterDefinition = parameterFields.superRefine((definition, context) => {
  const message = faultIn(definition);
  if (message) context.addIssue({ code: 'custom', path: ['value'], message });
});

export const parameterDefinitions = z
  .array(parameterDefinition)
  .max(MAX_PARAMETERS)
  .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, 'two parameters have one name');
