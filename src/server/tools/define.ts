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

/** Many models write null for an argument that they mean to leave out. */
function withoutEmptyOptions({ shape }: z.ZodObject, given: unknown): unknown {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) return given;
  const isMeant = ([name, value]: [string, unknown]): boolean =>
    value !== null || (Object.hasOwn(shape, name) && shape[name].safeParse(null).success);
  return Object.fromEntries(Object.entries(given).filter(isMeant));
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
