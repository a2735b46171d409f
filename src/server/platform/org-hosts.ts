// With a base domain, each org has a host of its own below it.
import type { Config } from './config.ts';

/** The slug that a host names. The server's own host, and any outside the base domain, name none. */
export function slugOfHost({ baseDomain, publicUrl }: Config, host: string): string | undefined {
  if (!baseDomain) return undefined;
  const name = URL.parse(`http://${host}`)?.hostname.replace(/\.$/, '');
  if (!name?.endsWith(`.${baseDomain}`) || name === URL.parse(publicUrl ?? '')?.hostname) return undefined;
  return name.slice(0, -baseDomain.length - 1);
}

/** `origin`, with its scheme and port, at an org's host. */
export function originOfSlug({ baseDomain }: Config, origin: string, slug: string | undefined): string {
  if (!baseDomain || slug === undefined) return origin;
  const url = new URL(origin);
  url.hostname = `${slug}.${baseDomain}`;
  return url.origin;
}
