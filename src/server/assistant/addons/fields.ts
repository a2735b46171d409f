import * as z from 'zod';
import type { AddonSettings } from '../../../common/operations/addons.ts';

type Field = AddonSettings['sql']['parameters'][number] | AddonSettings['webhook']['fields'][number];

const SCHEMAS: Record<Field['type'], z.ZodType> = {
  text: z.string(),
  string: z.string(),
  number: z.number(),
  integer: z.int(),
  boolean: z.boolean(),
  date: z.string().describe('As 2024-03-01'),
  timestamp: z.string().describe('As 2024-03-01 14:30:00'),
};

/** A tool's arguments, from the fields that its author listed. */
export function inputOf(fields: Field[], schemas: Partial<typeof SCHEMAS> = {}): z.ZodObject {
  const shape = fields.map(({ name, type, description, required }) => {
    const schema = schemas[type] ?? SCHEMAS[type];
    const help = [description, schema.description].filter(Boolean).join('. ');
    const described = help ? schema.describe(help) : schema;
    return [name, required ? described : described.optional()];
  });
  return z.object(Object.fromEntries(shape));
}
