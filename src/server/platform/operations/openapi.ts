import * as z from 'zod';
import { ERROR_STATUS } from '../../../common/errors.ts';
import { API_PREFIX, endpointOf, type Operation } from '../../../common/operations/contract.ts';
import { VERSION } from '../../../common/version.ts';
import type { Handler } from './handler.ts';

type Schema = z.core.JSONSchema.BaseSchema;

const errorBody = z.object({
  error: z.object({
    code: z.enum(Object.keys(ERROR_STATUS)).describe('Stable: match on this'),
    message: z.string().describe('The cause'),
    remedy: z.string().optional().describe('What to do about it'),
    details: z.record(z.string(), z.unknown()).optional(),
  }),
});

const BYTES = { 'application/octet-stream': { schema: { type: 'string', format: 'binary' } } };

/** The OpenAPI 3.1 document of the REST API. */
export function describeApi(handlers: Handler[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const handler of handlers) {
    const { method, path } = endpointOf(handler.operation);
    paths[API_PREFIX + path] = { ...paths[API_PREFIX + path], [method.toLowerCase()]: describe(handler) };
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Aether',
      version: VERSION,
      description: 'Send a personal token as `Authorization: Bearer`.',
    },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: {
        Error: { description: 'A refusal or failure', content: json(schemaOf(errorBody, 'output')) },
      },
    },
  };
}

function describe({ operation, isPublic }: Handler): object {
  const content = operation.output === 'file' ? BYTES : json(schemaOf(operation.output, 'output'));
  return {
    operationId: operation.name,
    tags: operation.name.split('.').slice(0, 1),
    summary: operation.summary,
    ...(isPublic && { security: [] }),
    ...describeInput(operation),
    responses: {
      200: { description: 'Success', content },
      default: { $ref: '#/components/responses/Error' },
    },
  };
}

function describeInput(operation: Operation): { parameters: object[]; requestBody?: object } {
  const { pathFields, fieldsIn } = endpointOf(operation);
  const { properties = {}, required = [] } = schemaOf(operation.input, 'input');
  const fields = Object.entries(properties) as [string, Schema][];
  const inBody = fields.filter(([name]) => fieldsIn === 'body' && !pathFields.includes(name));

  const parameters = fields
    .filter((field) => !inBody.includes(field))
    .map(([name, schema]) => ({
      name,
      in: pathFields.includes(name) ? 'path' : 'query',
      required: required.includes(name),
      description: schema.description,
      ...(schema.type === 'array' || schema.type === 'object' ? { content: json(schema) } : { schema }),
    }));
  if (operation.upload) return { parameters, requestBody: { required: true, content: BYTES } };
  if (inBody.length === 0) return { parameters };

  const body: Schema = {
    type: 'object',
    properties: Object.fromEntries(inBody),
    required: required.filter((name) => !pathFields.includes(name)),
    additionalProperties: false,
  };
  return { parameters, requestBody: { required: true, content: json(body) } };
}

function json(schema: Schema): object {
  return { 'application/json': { schema } };
}

function schemaOf(schema: z.ZodType, io: 'input' | 'output'): Schema {
  const { $schema: _, ...converted } = z.toJSONSchema(schema, {
    io,
    unrepresentable: 'any',
    override({ jsonSchema }): void {
      delete jsonSchema.refersTo;
      // A format says the same as its page-long pattern, and the bounds of a safe integer say nothing.
      if (jsonSchema.format) delete jsonSchema.pattern;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return converted;
}
