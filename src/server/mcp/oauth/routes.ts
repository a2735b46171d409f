// The routes that OAuth's own specifications shape. Consent is an operation, in handlers.ts.
import { text } from 'node:stream/consumers';
import { Hono } from 'hono';
import { AetherError } from '../../../common/errors.ts';
import { CONSENT_PATH, MCP_PATHS } from '../../../common/mcp/paths.ts';
import { SCOPES } from '../../../common/mcp/scopes.ts';
import { arrivalOf, type HttpEnv, limitedBody, readJsonObject } from '../../platform/index.ts';
import { type HttpContext, type McpParts, originOf } from '../parts.ts';
import { GRANT_TYPES, registerClient } from './clients.ts';
import { parametersOf } from './refusal.ts';
import { exchange, revoke } from './tokens.ts';

const MAX_BODY_BYTES = 16 * 1024;

export function oauthRoutes(parts: McpParts): Hono<HttpEnv> {
  const routes = new Hono<HttpEnv>();
  const isOn = parts.platform.config.mcpOauthEnabled;
  if (isOn) {
    addDiscovery(routes, parts);
    addEndpoints(routes, parts);
  }
  // Otherwise the web app would answer, and a client that probes would take its page for metadata.
  routes.all('/.well-known/*', (context) => context.notFound());
  routes.all('/oauth/*', (context, next) =>
    isOn && context.req.path === CONSENT_PATH ? next() : Promise.resolve(context.notFound()),
  );
  return routes;
}

function addDiscovery(routes: Hono<HttpEnv>, { platform }: McpParts): void {
  for (const path of ['', ...MCP_PATHS]) {
    routes.get(`/.well-known/oauth-protected-resource${path}`, (context) => {
      const origin = originOf(platform, context);
      return context.json({
        resource: origin + path,
        resource_name: 'Aether',
        authorization_servers: [origin],
        scopes_supported: SCOPES,
        bearer_methods_supported: ['header'],
      });
    });
  }
  routes.get('/.well-known/oauth-authorization-server', (context) => {
    const issuer = originOf(platform, context);
    return context.json({
      issuer,
      authorization_endpoint: `${issuer}/oauth/authorize`,
      token_endpoint: `${issuer}/oauth/token`,
      registration_endpoint: `${issuer}/oauth/register`,
      revocation_endpoint: `${issuer}/oauth/revoke`,
      scopes_supported: SCOPES,
      response_types_supported: ['code'],
      response_modes_supported: ['query'],
      grant_types_supported: GRANT_TYPES,
      code_challenge_methods_supported: ['S256'],
      token_endpoint_auth_methods_supported: ['none'],
      revocation_endpoint_auth_methods_supported: ['none'],
      authorization_response_iss_parameter_supported: true,
    });
  });
}

function addEndpoints(routes: Hono<HttpEnv>, parts: McpParts): void {
  const { platform } = parts;
  routes.get('/oauth/authorize', (context) =>
    context.redirect(`${CONSENT_PATH}#${encodeQuery(new URL(context.req.url).search)}`),
  );
  routes.post('/oauth/register', (context) =>
    answer(context, 201, async () => {
      const { incoming } = context.env;
      const metadata = await readJsonObject(incoming, MAX_BODY_BYTES);
      return registerClient(platform, metadata, arrivalOf(incoming, platform.config).address);
    }),
  );
  routes.post('/oauth/token', (context) =>
    answer(context, 200, async () => exchange(parts, await formOf(context), originOf(platform, context))),
  );
  routes.post('/oauth/revoke', (context) =>
    answer(context, 200, async () => {
      await revoke(parts, await formOf(context));
      return {};
    }),
  );
}

/** As ASCII letters, since the web app's router decodes what is escaped in an address. */
function encodeQuery(search: string): string {
  return Buffer.from(search.slice(1)).toString('base64');
}

async function formOf({ env }: HttpContext): Promise<Map<string, string>> {
  return parametersOf(await text(limitedBody(env.incoming, MAX_BODY_BYTES)));
}

/** With errors in OAuth's form, not the API's. */
async function answer(
  context: HttpContext,
  status: 200 | 201,
  work: () => Promise<object>,
): Promise<Response> {
  try {
    return context.json(await work(), status);
  } catch (error) {
    if (!(error instanceof AetherError) || error.status >= 500) throw error;
    const error_description = [error.message, error.remedy].filter(Boolean).join(' ');
    if (error.code !== 'rate_limited')
      return context.json({ error: error.details?.oauth ?? 'invalid_request', error_description }, 400);
    context.header('retry-after', String(error.details?.retryAfterSeconds));
    return context.json({ error: 'too_many_requests', error_description }, 429);
  }
}
