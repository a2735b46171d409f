// What every answer tells the browser that it may not do.
import ipaddr from 'ipaddr.js';
import { VERSION, VERSION_HEADER } from '../../../common/version.ts';
import type { Config } from '../config.ts';
import type { Arrival } from './arrival.ts';

export const COMMON_HEADERS = new Map([
  [
    'content-security-policy',
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; object-src 'none'; " +
      "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
  ],
  ['x-content-type-options', 'nosniff'],
  ['referrer-policy', 'same-origin'],
  ['cache-control', 'no-store'],
  [VERSION_HEADER, VERSION],
]);

/** Should a browser ever show a file in place of saving it, nothing in it runs or loads. */
export const INERT_POLICY = "sandbox; default-src 'none'; frame-ancestors 'none'";

export const HSTS = 'max-age=31536000';

/** A proxy that ends TLS need not be trusted for this: the public URL says as much. */
export function isOverHttps({ isSecure }: Arrival, { publicUrl }: Config): boolean {
  return isSecure || Boolean(publicUrl?.startsWith('https:'));
}

/** HSTS binds every port of a host, so it is sent only where Aether has the host's own: not `localhost`, nor `:8443`. */
export function deservesHsts(arrival: Arrival, config: Config): boolean {
  if (!isOverHttps(arrival, config)) return false;
  const { hostname, port } = new URL(`https://${arrival.host}`);
  const hasOwnPort = port === '' && new URL(arrival.origin).port === '';
  return hasOwnPort && !/(^|\.)localhost$|^\[/.test(hostname) && !ipaddr.isValid(hostname);
}
