import { type FieldDoc, fieldsOf, type OperationDoc, type Schema, variantsOf } from './openapi.ts';

/** A field's name as something to fill in: `folderId` gives `FOLDER_ID`. */
function placeholder(name: string): string {
  return name.replace(/[A-Z]/g, '_$&').toUpperCase();
}

function exampleOf(name: string, schema: Schema): unknown {
  const [variant = schema] = variantsOf(schema);
  if (variant.const !== undefined) return variant.const;
  if (variant.enum) return variant.enum[0];
  if (variant.items) return [exampleOf(name, variant.items)];
  if (variant.type === 'object') return requiredValues(fieldsOf(variant));
  if (variant.type === 'boolean') return true;
  if (variant.type === 'integer' || variant.type === 'number') return Math.max(variant.minimum ?? 1, 0);
  return placeholder(name);
}

function requiredValues(fields: FieldDoc[]): Record<string, unknown> {
  return Object.fromEntries(
    fields.filter(({ required }) => required).map(({ name, schema }) => [name, exampleOf(name, schema)]),
  );
}

function quote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** The shortest call that the operation accepts, with capitals where a value must be filled in. */
export function curlExample(operation: OperationDoc, origin: string): string {
  const { method, body } = operation;
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(requiredValues(operation.queryFields))) {
    query.set(name, typeof value === 'string' ? value : JSON.stringify(value));
  }
  const path = operation.path.replace(/\{(\w+)\}/g, (_, name: string) => placeholder(name));
  const url = `${origin}${path}${query.size > 0 ? `?${query}` : ''}`;

  const lines = [`curl ${method === 'GET' ? '' : `-X ${method} `}${quote(url)}`];
  if (operation.needsToken) lines.push('-H "Authorization: Bearer $AETHER_TOKEN"');
  if (body === 'file') lines.push("-H 'Content-Type: application/octet-stream'", '--data-binary @FILE');
  else if (body.length > 0)
    lines.push("-H 'Content-Type: application/json'", `-d ${quote(JSON.stringify(requiredValues(body)))}`);
  if (operation.answer === 'file') lines.push('-OJ');
  return lines.join(' \\\n  ');
}
