import { join } from 'node:path';
import { Hono, type MiddlewareHandler } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { AetherError } from '../../../common/errors.ts';
import { API_PREFIX } from '../../../common/operations/contract.ts';
import { publicError } from '../failures.ts';
import type { Log } from '../log.ts';
import { describeApi } from '../operations/openapi.ts';
import { refuseCrossOrigin } from './credentials.ts';
import { followRequests, type Requests } from './requests.ts';
import { type HttpEnv, type RestParts, restRoutes } from './rest.ts';
import { webAppRoutes } from './web-app.ts';

export interface AppParts extends RestParts {
  log: Log;
  requests: Requests;
  distDir: string;
  /** Routes for protocols that are not operations, such as git's. */
  routes: Hono<HttpEnv>[];
}

export function createApp(parts: AppParts): Hono<HttpEnv> {
  const app = new Hono<HttpEnv>();
  let description: object | undefined;

  app.use(followRequests(parts.requests, parts.log));
  app.use(aroundEveryRequest(parts));
  app.get('/healthz', (context) => context.json({ ok: true }));
  app.get('/swagger.json', (context) => {
    description ??= describeApi(parts.registry.handlers);
    return context.json(description);
  });
  for (const routes of parts.routes) app.route('/', routes);
  app.route(API_PREFIX, restRoutes(parts));
  app.all('/api/*', (context) => context.notFound());
  app.route('/', webAppRoutes(join(parts.distDir, 'web')));

  app.notFound(({ req }) => {
    throw new AetherError('not_found', `Nothing answers ${req.method} ${req.path}.`, {
      remedy: 'See /docs for the API.',
    });
  });
  app.onError((thrown, context) => {
    const hungUp = context.env.incoming.socket.destroyed;
    const error = hungUp
      ? new AetherError('cancelled', 'The client hung up.')
      : publicError(thrown, parts.log);
    if (error.code === 'rate_limited')
      context.header('retry-after', String(error.details?.retryAfterSeconds ?? 1));
    return context.json({ error }, error.status as ContentfulStatusCode);
  });
  return app;
}

function aroundEveryRequest({ config }: AppParts): MiddlewareHandler<HttpEnv> {
  return (context, next) => {
    const { method } = context.req;
    if (method !== 'GET' && method !== 'HEAD') refuseCrossOrigin(context.env.incoming, config);
    return next();
  };
}
