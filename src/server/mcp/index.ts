import { Hono } from 'hono';
import { MCP_PATHS } from '../../common/mcp/paths.ts';
import type { HttpEnv, Module } from '../platform/index.ts';
import { admit, challenge } from './admission.ts';
import type { Endpoint } from './endpoint.ts';
import { expiryJob } from './oauth/expiry.ts';
import { appHandlers } from './oauth/handlers.ts';
import { oauthRoutes } from './oauth/routes.ts';
import type { McpParts } from './parts.ts';

export { mcpMigrations } from './oauth/tables.ts';

export function createMcp(parts: McpParts): Module {
  const routes = new Hono<HttpEnv>();
  let endpoint: Promise<Endpoint> | undefined;

  for (const path of MCP_PATHS) {
    routes.all(path, async (context) => {
      const admitted = await admit(parts, context);
      if (!admitted) throw challenge(parts, context);
      endpoint ??= import('./endpoint.ts').then(({ createEndpoint }) => createEndpoint(parts));
      return (await endpoint).answer(context, admitted);
    });
  }
  routes.route('/', oauthRoutes(parts));

  return {
    routes,
    handlers: appHandlers(parts.platform),
    jobs: [expiryJob(parts.platform)],
    stop: async () => (await endpoint)?.close(),
  };
}
