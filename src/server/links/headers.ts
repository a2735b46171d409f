import { Hono } from 'hono';
import { EMBED_PATH, PAGE_PATH } from '../../common/links/paths.ts';
import type { HttpEnv } from '../platform/index.ts';

const POLICY = 'content-security-policy';

/** Keeps public pages out of search engines, and lets other sites frame an embed. The web app then answers. */
export function headerRoutes(): Hono<HttpEnv> {
  return new Hono<HttpEnv>().on('GET', [PAGE_PATH, EMBED_PATH], ({ env: { outgoing }, req }, next) => {
    outgoing.setHeader('x-robots-tag', 'noindex, nofollow');
    if (req.path === EMBED_PATH)
      outgoing.setHeader(POLICY, String(outgoing.getHeader(POLICY)).replace("; frame-ancestors 'none'", ''));
    return next();
  });
}
