import * as z from 'zod';
import { parseInput } from '../platform/index.ts';
import type { Tool, ToolDefinition } from './tool.ts';

export function defineTool<Input extends z.ZodObject>({
  input,
  run,
  ...described
}: ToolDefinition<Input>): Tool {
  const strict = input.strict();
  let schema: Record<string, unknown> | undefined;
  return {
    ...described,
    parse: (given) => parseInput(strict, withoutEmptyOptions(input, given)),
    inputSchema() {
      schema ??= jsonSchemaOf(strict);
      return schema;
    },
    run: run as Tool['run'],
  };
}

/** Many models write null or "" for an argument that they mean to leave out. It stays where it could be meant. */
function withoutEmptyOptions(schema: z.core.$ZodType | undefined, given: unknown): unknown {
  if (schema instanceof z.ZodOptional) return withoutEmptyOptions(schema.unwrap(), given);
  if (Array.isArray(given))
    return schema instanceof z.ZodArray
      ? given.map((item) => withoutEmptyOptions(schema.element, item))
      : given;
  if (!(schema instanceof z.ZodObject) || typeof given !== 'object' || given === null) return given;
  const fields = new Map<string, z.ZodType>(Object.entries(schema.shape));
  const meant = Object.entries(given).filter(
    ([name, value]) => (value !== null && value !== '') || fields.get(name)?.safeParse(value).success,
  );
  return Object.fromEntries(
    meant.map(([name, value]) => [name, withoutEmptyOptions(fields.get(name), value)]),
  );
}

/** Without the bounds that tell a model nothing, and cost tokens in every request. */
function jsonSchemaOf(input: z.ZodObject): Record<string, unknown> {
  const { $schema: _, ...schema } = z.toJSONSchema(input, {
    io: 'input',
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      for (const key of ['minLength', 'maxLength', 'refersTo']) delete jsonSchema[key];
    },
  });
  return withoutPatterns(schema);
}

/** Each provider has its own dialect of regular expressions, and refuses a whole request over one that it cannot read. */
export function withoutPatterns(schema: Record<string, unknown>): Record<string, unknown> {
  return JSON.parse(JSON.stringify(schema), (key, value) =>
    key === 'pattern' && typeof value === 'string' ? undefined : value,
  );
}
