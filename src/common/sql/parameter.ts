import * as z from 'zod';
import { PARAMETER_TYPES } from './parameter-types.ts';

export type ParameterType = (typeof PARAMETER_TYPES)[number];

/** The value of a `{{name}}` in SQL. */
const parameter = z.object({
  type: z.enum(PARAMETER_TYPES).default('text'),
  value: z
    .union([z.string(), z.array(z.string()).max(10_000), z.null()])
    .describe('Text, so that numbers stay exact. A list is for `in ({{name}})`'),
});
export type Parameter = z.infer<typeof parameter>;

export const parameters = z.record(z.string().max(200), parameter);
export type Parameters = z.infer<typeof parameters>;
