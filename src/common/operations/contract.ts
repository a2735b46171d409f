import type { z } from 'zod';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** A method and a path under `/api/v1`. Each `{field}` in the path is a field of the input. */
export type Route = `${Method} /${string}`;

export interface OperationSpec {
  route: Route;
  summary: string;
  /** Fields outside the path are a JSON body, or the query string for GET, DELETE and uploads. */
  input: z.ZodObject;
  /** The JSON answer, or `'file'` for a streamed one. */
  output: z.ZodType | 'file';
  /** The request body is a stream of raw bytes, not JSON. */
  upload?: true;
  /** The largest body accepted; 1 MiB unless given. */
  maxBodyBytes?: number;
  /** How `aether <noun> <verb>` is derived; `false` where a hand-written command, or none, serves. */
  cli?: CommandSpec | false;
}

export interface CommandSpec {
  /** Input fields taken as arguments, after the path's and an upload's file. The rest are options. */
  args?: readonly string[];
  /** Of an upload: the one of `args` that is the file's own name unless given. */
  namedByFile?: string;
  /** The fields shown when the answer is a list. */
  columns?: readonly string[];
}

export type Operation<Spec extends OperationSpec = OperationSpec> = Spec & { name: string };

export type Nouns = Record<string, Record<string, Operation>>;

export type InputOf<O extends OperationSpec> = z.input<O['input']>;
export type ParsedInputOf<O extends OperationSpec> = z.output<O['input']>;
export type OutputOf<O extends OperationSpec> = O['output'] extends z.ZodType ? z.output<O['output']> : never;

/** Declares the operations on one kind of thing. Each is named `<noun>.<verb>`. */
export function noun<const Verbs extends Record<string, OperationSpec>>(
  name: string,
  verbs: Verbs,
): { [Verb in keyof Verbs]: Operation<Verbs[Verb]> } {
  const named = Object.entries(verbs).map(([verb, spec]) => [verb, { ...spec, name: `${name}.${verb}` }]);
  return Object.fromEntries(named);
}

export function allOperations(nouns: Nouns): Operation[] {
  return Object.values(nouns).flatMap((verbs) => Object.values(verbs));
}

export const API_PREFIX = '/api/v1';

/** All that a client must know to call an operation. */
export interface Endpoint {
  name: string;
  method: Method;
  path: string;
  pathFields: string[];
  /** Where the fields outside the path go. */
  fieldsIn: 'query' | 'body';
  answersFile: boolean;
}

export function endpointOf(operation: Operation): Endpoint {
  const [method, path] = operation.route.split(' ') as [Method, string];
  return {
    name: operation.name,
    method,
    path,
    pathFields: path.match(/(?<=\{)\w+(?=\})/g) ?? [],
    fieldsIn: method === 'GET' || method === 'DELETE' || operation.upload ? 'query' : 'body',
    answersFile: operation.output === 'file',
  };
}

export function routesOf(nouns: Nouns): Endpoint[] {
  return allOperations(nouns).map(endpointOf);
}
