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

/**
 * Reads a field from a query string or a command line. Text stays as it is and other types are JSON; a list
 * of texts may also be separated by commas. What is neither is passed on, for the schema to name the fault.
 */
export function fieldFromText(schema: z.core.$ZodType | undefined, text: string): unknown {
  if (!schema || isText(schema)) return text;
  const definition = coreOf(schema)._zod.def;
  if (definition.type === 'array' && isText(definition.element) && !text.startsWith('[')) {
    return text === '' ? [] : text.split(',');
  }
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
