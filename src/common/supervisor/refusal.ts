import * as z from 'zod';

/** How a supervisor refuses what a member asked for. It may choose only among these codes. */
export const refusal = z.object({
  code: z.enum(['invalid_input', 'forbidden', 'not_found', 'conflict', 'too_large', 'unavailable']),
  remedy: z
    .string()
    .max(500)
    .regex(/^\P{Cc}*$/u)
    .optional(),
});
export type Refusal = z.infer<typeof refusal>;
