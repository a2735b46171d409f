import type { z } from 'zod';

/** The schema inside `.optional()`, `.nullable()`, `.default()` and `.pipe()`. */
export function coreOf(schema: z.core.$ZodType): z.core.$ZodTypes {
  const core = schema as z.core.$ZodTypes;
  const definition = core._zod.def;
  if ('innerType' in definition) return coreOf(definition.innerType);
  return definition.type === 'pipe' ? coreOf(definition.in) : core;
}

/** What a schema says of itself, or else the nearest that it wraps. `.partial()` hides descriptions so. */
export function descriptionOf(schema: z.core.$ZodType): string | undefined {
  const definition = (schema as z.core.$ZodTypes)._zod.def;
  const own = (schema as z.ZodType).description;
  return own ?? ('innerType' in definition ? descriptionOf(definition.innerType) : undefined);
}

function isText(schema: z.core.$ZodType): boolean {
  const definition = coreOf(schema)._zod.def;
  if (definition.type === 'literal') return definition.values.some((value) => typeof value === 'string');
  if (definition.type === 'union') return definition.options.some(isText);
  return definition.type === 'string' || definition.type === 'enum';
}

/** How a field is written in a query string or on a command line. A list of texts may be JSON, or separated by commas. */
export type TextForm = 'text' | 'texts' | 'json';

export function textFormOf(schema: z.core.$ZodType | undefined): TextForm {
  if (!schema || isText(schema)) return 'text';
  const definition = coreOf(schema)._zod.def;
  return definition.type === 'array' && isText(definition.element) ? 'texts' : 'json';
}

/** What is not in its form is passed on, for the schema to name the fault. */
export function fieldFromText(form: TextForm, text: string): unknown {
  if (form === 'text') return text;
  if (form === 'texts' && !text.startsWith('[')) return text === '' ? [] : text.split(',');
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
