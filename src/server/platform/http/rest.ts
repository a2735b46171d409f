import { Readable } from 'node:stream';
import type { HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { AetherError } from '../../../common/errors.ts';
import { type Endpoint, endpointOf, type Operation } from '../../../common/operations/contract.ts';
import { fieldFromText, textFormOf } from '../../../common/operations/text-fields.ts';
import type { Config } from '../config.ts';
import type { Gate } from '../operations/gate.ts';
import type { FileAnswer, Handler } from '../operations/handler.ts';
import type { Registry } from '../operations/registry.ts';
import { arrivalOf } from './arrival.ts';
import { limitedBody, readJsonObject } from './body.ts';
import { secretOf, sessionCookie } from './credentials.ts';
import { INERT_POLICY, isOverHttps } from './headers.ts';

/** Routes can reach Node's own request and response as `context.env.incoming` and `context.env.outgoing`. */
export type HttpEnv = { Bindings: HttpBindings };

export interface RestParts {
  config: Config;
  gate: Gate;
  registry: Registry;
}

const DEFAULT_MAX_BODY_BYTES = 2 ** 20;

/** A route for each operation. */
export function restRoutes(parts: RestParts): Hono<HttpEnv> {
  const routes = new Hono<HttpEnv>();
  const served = parts.registry.handlers
    .map((handler) => ({ handler, endpoint: endpointOf(handler.operation) }))
    // So that /invites/accept is tried before /invites/{id}.
    .sort((a, b) => a.endpoint.pathFields.length - b.endpoint.pathFields.length);
  const patternOf = (endpoint: Endpoint): string => endpoint.path.replace(/\{(\w+)\}/g, ':$1');

  for (const { handler, endpoint } of served) {
    routes.on(endpoint.method, patternOf(endpoint), (context) => answer(parts, handler, endpoint, context));
  }
  for (const { endpoint } of served) {
    routes.all(patternOf(endpoint), ({ req }) => {
      const methods = served
        .filter((other) => other.endpoint.path === endpoint.path)
        .map((other) => other.endpoint.method);
      throw new AetherError(
        'method_not_allowed',
        `${req.path} takes ${methods.join(' or ')}, not ${req.method}.`,
      );
    });
  }
  return routes;
}

async function answer(
  parts: RestParts,
  handler: Handler,
  endpoint: Endpoint,
  context: Context<HttpEnv>,
): Promise<Response> {
  const { operation } = handler;
  const { incoming } = context.env;
  const arrival = arrivalOf(incoming, parts.config);
  const caller = handler.isPublic ? undefined : await parts.gate.authenticate(secretOf(incoming), incoming);
  const maxBytes = operation.maxBodyBytes ?? DEFAULT_MAX_BODY_BYTES;
  const [inQuery] = Object.keys(context.req.query());
  if (endpoint.fieldsIn === 'body' && inQuery !== undefined) {
    throw new AetherError(
      'invalid_input',
      `${inQuery.slice(0, 100)}: this operation takes no query string.`,
      {
        remedy: 'Put its fields in the JSON body.',
      },
    );
  }
  const fields =
    endpoint.fieldsIn === 'body'
      ? await readJsonObject(incoming, maxBytes)
      : fieldsFromText(operation, context.req.query());
  const input = { ...fields, ...fieldsFromText(operation, context.req.param()) };

  const result = await parts.registry.invoke(operation, input, caller, {
    signal: context.req.raw.signal,
    upload: operation.upload ? limitedBody(incoming, maxBytes) : Readable.from([]),
    address: arrival.address,
    peer: arrival.peer,
    origin: arrival.origin,
    orgSlug: arrival.orgSlug,
    userAgent: incoming.headers['user-agent'],
    setSession: (secret) =>
      context.header('set-cookie', sessionCookie(secret, isOverHttps(arrival, parts.config))),
  });
  if (!endpoint.answersFile) return context.json(result);
  const file = result as FileAnswer;
  if (incoming.method !== 'HEAD') return fileResponse(file);
  // Nobody would read the stream, or close it.
  if (file.body instanceof Readable) file.body.destroy();
  return fileResponse({ ...file, body: '' });
}

function fieldsFromText(operation: Operation, texts: Record<string, string>): Record<string, unknown> {
  const shape = new Map(Object.entries(operation.input.shape));
  return Object.fromEntries(
    Object.entries(texts).map(([field, text]) => [field, fieldFromText(textFormOf(shape.get(field)), text)]),
  );
}

function fileResponse({ contentType, body, filename, headers }: FileAnswer): Response {
  const encodedName =
    filename && encodeURIComponent(Buffer.from(filename).toString()).replace(/['()*]/g, escape);
  const content = body instanceof Readable ? Readable.toWeb(body) : body;
  return new Response(content as ConstructorParameters<typeof Response>[0], {
    headers: {
      ...headers,
      'content-security-policy': INERT_POLICY,
      'content-type': contentType,
      'content-disposition': encodedName ? `attachment; filename*=UTF-8''${encodedName}` : 'attachment',
    },
  });
}
