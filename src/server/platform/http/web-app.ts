import { existsSync } from 'node:fs';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { AetherError } from '../../../common/errors.ts';
import type { HttpEnv } from './rest.ts';

/** Serves the built web app: its files, and its one page for every other address. */
export function webAppRoutes(root: string): Hono<HttpEnv> {
  const routes = new Hono<HttpEnv>();
  if (!existsSync(root)) {
    return routes.get('*', () => {
      throw new AetherError('unavailable', 'The web app has not been built.', {
        remedy: 'Run `npm run build`.',
      });
    });
  }
  routes.get('*', async (context, next) => {
    await next();
    // An asset's name holds the hash of its content.
    const isFixed = context.req.path.startsWith('/assets/') && context.res.ok;
    context.env.outgoing.setHeader(
      'cache-control',
      isFixed ? 'public, max-age=31536000, immutable' : 'no-cache',
    );
  });
  routes.get('*', serveStatic({ root, precompressed: true }));
  routes.get('/assets/*', (context) => context.notFound());
  return routes.get('*', serveStatic({ root, path: 'index.html' }));
}
