import { AetherError, type ErrorBody } from '../errors.ts';
import { API_PREFIX, type Endpoint, type InputOf, type OperationSpec, type OutputOf } from './contract.ts';
import type { Operations } from './index.ts';

export interface CallOptions {
  signal?: AbortSignal;
  /** The bytes of an upload. */
  body?: RequestInit['body'];
}

export type AnswerOf<O extends OperationSpec> = O['output'] extends 'file' ? Response : OutputOf<O>;

export interface Callable<Input, Answer> {
  (input: Input, options?: CallOptions): Promise<Answer>;
  operation: string;
  /** The address of a GET operation, for a link that downloads its answer. */
  url(input: Input): string;
}

/** Every operation as a function: `api.folders.create({ name })`. */
export type Api = {
  [Noun in keyof Operations]: {
    [Verb in keyof Operations[Noun]]: Operations[Noun][Verb] extends OperationSpec
      ? Callable<InputOf<Operations[Noun][Verb]>, AnswerOf<Operations[Noun][Verb]>>
      : never;
  };
};

export interface Server {
  /** The server's origin; empty in the browser. */
  url: string;
  headers?: Record<string, string>;
  fetch?(url: string | URL, init?: RequestInit): Promise<Response>;
  /** Sees each answer before it is read. */
  onAnswer?(response: Response): void;
}

type Fields = Record<string, unknown>;

export function createClient(server: Server, endpoints: Endpoint[]): Api {
  const api: Record<string, Record<string, Callable<Fields, unknown>>> = {};
  for (const endpoint of endpoints) {
    const [noun, verb] = endpoint.name.split('.') as [string, string];
    api[noun] ??= {};
    api[noun][verb] = Object.assign(
      (input: Fields, options?: CallOptions) => callEndpoint(server, endpoint, input, options),
      { operation: endpoint.name, url: (input: Fields) => urlOf(server, endpoint, input) },
    );
  }
  return api as unknown as Api;
}

export async function callEndpoint(
  server: Server,
  endpoint: Endpoint,
  input: Fields,
  options: CallOptions = {},
): Promise<unknown> {
  const sendsJson = endpoint.fieldsIn === 'body';
  const request = {
    method: endpoint.method,
    headers: { ...server.headers, ...(sendsJson && { 'content-type': 'application/json' }) },
    body: sendsJson ? JSON.stringify(Object.fromEntries(fieldsOutsidePath(endpoint, input))) : options.body,
    signal: options.signal,
    duplex: 'half' as const,
    // To be able to follow a redirect, Node keeps all of an upload in memory.
    ...(options.body !== undefined && { redirect: 'error' as const, window: null }),
  };
  const response = await (server.fetch ?? fetch)(urlOf(server, endpoint, input), request).catch(
    (cause: unknown) => {
      throw options.signal?.aborted ? cause : unreachable(server, 'did not answer', cause);
    },
  );
  server.onAnswer?.(response);
  if (!response.ok) throw await errorOf(server, response);
  if (endpoint.answersFile) return response;
  if (!isJson(response)) throw unreachable(server, 'answered, but not as Aether does');
  return response.json();
}

function fieldsOutsidePath(endpoint: Endpoint, input: Fields): [string, unknown][] {
  return Object.entries(input).filter(
    ([field, value]) => value !== undefined && !endpoint.pathFields.includes(field),
  );
}

function urlOf(server: Server, endpoint: Endpoint, input: Fields): string {
  const path = endpoint.path.replace(/\{(\w+)\}/g, (_, field) => encodeURIComponent(String(input[field])));
  const query = new URLSearchParams();
  if (endpoint.fieldsIn === 'query') {
    for (const [field, value] of fieldsOutsidePath(endpoint, input)) {
      query.set(field, typeof value === 'string' ? value : JSON.stringify(value));
    }
  }
  return `${server.url}${API_PREFIX}${path}${query.size > 0 ? `?${query}` : ''}`;
}

function isJson({ headers }: Response): boolean {
  return headers.get('content-type')?.startsWith('application/json') ?? false;
}

async function errorOf(server: Server, response: Response): Promise<AetherError> {
  const elsewhere = response.headers.get('location');
  if (elsewhere) {
    return new AetherError('unavailable', `The server at ${server.url} redirects to ${elsewhere}.`, {
      remedy: 'If Aether is there, use that address, as in `aether login URL`.',
    });
  }
  const body = isJson(response) ? ((await response.json()) as { error?: ErrorBody }) : {};
  return body.error?.code
    ? AetherError.fromBody(body.error)
    : unreachable(server, `answered ${response.status}`);
}

function unreachable(server: Server, what: string, cause?: unknown): AetherError {
  return new AetherError('unavailable', `The server${server.url && ` at ${server.url}`} ${what}.`, {
    remedy: 'Check that Aether is running there, then try again.',
    cause,
  });
}
