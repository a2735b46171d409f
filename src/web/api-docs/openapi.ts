export interface Schema {
  type?: string | string[];
  format?: string;
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
}

type Content = Record<string, { schema?: Schema }>;

interface OpenApiOperation {
  operationId: string;
  summary: string;
  tags: string[];
  security?: unknown[];
  parameters?: {
    name: string;
    in: string;
    required?: boolean;
    description?: string;
    schema?: Schema;
    content?: Content;
  }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content }>;
}

export interface OpenApi {
  info: { title: string; version: string };
  servers?: { url: string }[];
  paths: Record<string, Record<string, OpenApiOperation>>;
}

export interface FieldDoc {
  name: string;
  required: boolean;
  schema: Schema;
}

/** An operation as the page shows it. A body or an answer that is not JSON is `'file'`. */
export interface OperationDoc {
  id: string;
  noun: string;
  summary: string;
  method: string;
  path: string;
  needsToken: boolean;
  pathFields: FieldDoc[];
  queryFields: FieldDoc[];
  body: FieldDoc[] | 'file';
  answer: FieldDoc[] | 'file';
}

const JSON_TYPE = 'application/json';

export function variantsOf(schema: Schema): Schema[] {
  return (schema.anyOf ?? schema.oneOf)?.flatMap(variantsOf) ?? [schema];
}

/** The fields of an object, of the objects in a list, or of every variant of a union. */
export function fieldsOf(schema: Schema): FieldDoc[] {
  const shapes = variantsOf(schema).filter(({ properties, items }) => properties ?? items);
  const fields = shapes.flatMap(({ items, properties = {}, required = [] }) =>
    items
      ? fieldsOf(items)
      : Object.entries(properties).map(([name, field]) => ({
          name,
          required: required.includes(name),
          schema: field,
        })),
  );
  return [...new Set(fields.map(({ name }) => name))].map((name) => {
    const same = fields.filter((field) => field.name === name);
    const required = same.length >= shapes.length && same.every((field) => field.required);
    return {
      name,
      required,
      schema: { ...same[0]?.schema, ...(same.length > 1 && { anyOf: same.map((field) => field.schema) }) },
    };
  });
}

export function typeName(schema: Schema): string {
  const names = variantsOf(schema).flatMap((variant) => {
    if (variant.const !== undefined) return JSON.stringify(variant.const);
    if (variant.enum) return variant.enum.map((value) => JSON.stringify(value));
    if (variant.items) return `list of ${typeName(variant.items)}`;
    return variant.format === 'date-time' ? 'date-time' : (variant.type ?? 'any');
  });
  return [...new Set(names)].join(' | ');
}

function contentOf(content: Content | undefined): FieldDoc[] | 'file' {
  if (!content) return [];
  const schema = content[JSON_TYPE]?.schema;
  return schema ? fieldsOf(schema) : 'file';
}

function parametersIn(place: string, { parameters = [] }: OpenApiOperation): FieldDoc[] {
  return parameters
    .filter((parameter) => parameter.in === place)
    .map(({ name, required = false, description, schema, content }) => ({
      name,
      required,
      schema: { description, ...(schema ?? content?.[JSON_TYPE]?.schema) },
    }));
}

export function operationsOf({ paths, servers }: OpenApi): OperationDoc[] {
  const prefix = servers?.[0]?.url ?? '';
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      id: operation.operationId,
      noun: operation.tags[0] ?? '',
      summary: operation.summary,
      method: method.toUpperCase(),
      path: prefix + path,
      needsToken: operation.security?.length !== 0,
      pathFields: parametersIn('path', operation),
      queryFields: parametersIn('query', operation),
      body: contentOf(operation.requestBody?.content),
      answer: contentOf(operation.responses['200']?.content),
    })),
  );
}
