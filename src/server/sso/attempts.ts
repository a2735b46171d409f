// A browser's trip to a provider and back. The browser keeps a secret, which is also PKCE's verifier.
import { Hono } from 'hono';
import { AetherError } from '../../common/errors.ts';
import type { Claim, Departure } from '../../common/operations/sso.ts';
import { originOfOrg } from '../access/index.ts';
import { arrivalOf, digestOf, type HttpEnv, MINUTE, newSecret, type Platform } from '../platform/index.ts';
import { protocolOf } from './protocols.ts';
import type { ProviderRow } from './tables.ts';

const ATTEMPT_MS = 15 * MINUTE;

export interface Intent {
  /** Unknown when a shared provider is used from a page that is no org's. */
  orgId?: string | undefined;
  returnTo: string;
  claim?: Claim | undefined;
  /** Whether the browser began at the org's own host, where its secret is and its cookie must go. */
  isAtOrgHost: boolean;
  /** Set when a member links an identity. */
  link?: { userId: string; credentialId: string };
}

export interface Attempt extends Intent {
  provider: ProviderRow;
  redirectUri: string;
  nonce: string;
  secretDigest: string;
  expiresAt: number;
}

/** Each realm has its own, so that one org's provider cannot be handed a code that another issued. */
export function redirectUriOf({ config, url }: Platform, origin: string, realm: string): string {
  return `${config.baseDomain ? url : origin}/sso/callback/${realm}`;
}

/** The path if it is one on this site, however a browser reads it, and else the home page. */
export function pathOnSite(path: string): string {
  const site = 'http://site.invalid';
  const url = URL.parse(path, site);
  const isHere = path.startsWith('/') && url?.origin === site && !/^\/(\/|sso\b)/.test(url.pathname);
  return isHere ? url.pathname + url.search + url.hash : '/';
}

export async function depart(
  platform: Platform,
  provider: ProviderRow,
  origin: string,
  intent: Intent,
): Promise<Departure> {
  const [state, nonce, secret] = [newSecret(), newSecret(), newSecret()];
  const redirectUri = redirectUriOf(platform, origin, provider.realm);
  const protocol = await protocolOf(platform, provider.kind);
  const url = await protocol.departureUrl({ provider, redirectUri, state, nonce, verifier: secret });
  await platform.store.db
    .insertInto('sso_attempts')
    .values({
      state_digest: digestOf(state),
      secret_digest: digestOf(secret),
      provider_id: provider.id,
      intent: JSON.stringify({ ...intent, redirectUri, nonce }),
      expires_at: platform.now() + ATTEMPT_MS,
    })
    .execute();
  return { url, state, secret };
}

/** Providers know one redirect URI, at the server's own host. This sends a browser on from there to its org's. */
export function returnRoutes(platform: Platform): Hono<HttpEnv> {
  const { db } = platform.store;
  return new Hono<HttpEnv>().get('/sso/callback/:realm', async (context, next) => {
    if (arrivalOf(context.env.incoming, platform.config).orgSlug !== undefined) return next();
    const { pathname, search, searchParams } = new URL(context.req.url);
    const row = await db
      .selectFrom('sso_attempts')
      .select('intent')
      .where('state_digest', '=', digestOf(searchParams.get('state') ?? ''))
      .executeTakeFirst();
    const intent: Intent | undefined = row && JSON.parse(row.intent);
    if (!intent?.isAtOrgHost || !intent.orgId) return next();
    return context.redirect((await originOfOrg(platform, db, intent.orgId)) + pathname + search);
  });
}

/** Gives an attempt once, on whichever server is asked first. */
export function takeAttempt({ store }: Platform, state: string): Promise<Attempt> {
  const unknown = (): AetherError =>
    deadAttempt('This sign-in has already been used, or was not begun here.');
  return store.transact(async (tx) => {
    const row = await tx
      .deleteFrom('sso_attempts')
      .where('state_digest', '=', digestOf(state))
      .returningAll()
      .executeTakeFirstOrThrow(unknown);
    const provider = await tx
      .selectFrom('sso_providers')
      .selectAll()
      .where('id', '=', row.provider_id)
      .executeTakeFirstOrThrow(unknown);
    return {
      ...JSON.parse(row.intent),
      provider,
      secretDigest: row.secret_digest,
      expiresAt: row.expires_at,
    };
  });
}

export function checkReturn(attempt: Attempt, back: { path: string; secret: string }, now: number): void {
  if (attempt.expiresAt <= now) throw deadAttempt('This sign-in took more than 15 minutes.');
  if (digestOf(back.secret) !== attempt.secretDigest)
    throw deadAttempt('This sign-in was begun in another browser, or at another address of this server.');
  if (back.path !== new URL(attempt.redirectUri).pathname)
    throw deadAttempt(`The answer did not come from ${attempt.provider.name}.`);
}

function deadAttempt(cause: string): AetherError {
  return new AetherError('link_expired', cause, { remedy: 'Sign in again, from this browser.' });
}
