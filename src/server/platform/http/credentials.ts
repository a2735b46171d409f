import type { IncomingMessage } from 'node:http';
import { parse, serialize } from 'hono/utils/cookie';
import { AetherError } from '../../../common/errors.ts';
import type { Config } from '../config.ts';
import { arrivalOf } from './arrival.ts';

export const SESSION_COOKIE = 'aether_session';
/** The longest that browsers keep a cookie. The server ends an unused sign-in much sooner. */
const COOKIE_SECONDS = 400 * 24 * 3600;

/** The token or sign-in that a request carries: as a bearer token, as git's Basic password, or in the cookie. */
export function secretOf({ headers }: IncomingMessage): string | undefined {
  const [scheme, value = ''] = headers.authorization?.split(/\s+/) ?? [];
  if (scheme?.toLowerCase() === 'bearer') return value;
  if (scheme?.toLowerCase() === 'basic')
    return Buffer.from(value, 'base64')
      .toString()
      .replace(/^[^:]*:/, '');
  return parse(headers.cookie ?? '', SESSION_COOKIE)[SESSION_COOKIE];
}

export function sessionCookie(secret: string | null, secure: boolean): string {
  return serialize(SESSION_COOKIE, secret ?? '', {
    path: '/',
    httpOnly: true,
    sameSite: 'Lax',
    secure,
    maxAge: secret ? COOKIE_SECONDS : 0,
  });
}

/** Refuses what another site's page sends. Browsers name the page's origin on every write and every socket. */
export function refuseCrossOrigin(request: IncomingMessage, config: Config): void {
  const { origin } = request.headers;
  if (origin === undefined) return;
  const { host, isSecure } = arrivalOf(request, config);
  // A page served in the clear is anyone's on the network, even under this host's name.
  const inTheClear = !isSecure && `http://${host}`;
  if ([config.publicUrl, inTheClear, `https://${host}`].includes(origin)) return;
  throw new AetherError('cross_origin', `Requests from pages at ${origin} are refused.`, {
    remedy: 'If that is where Aether is served, set AETHER_PUBLIC_URL to it.',
  });
}
