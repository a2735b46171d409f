import { createHash } from 'node:crypto';
import * as z from 'zod';
import { AetherError } from '../../common/errors.ts';
import { GitHubApi, Site } from '../github/index.ts';
import { guardedFetch, type Platform } from '../platform/index.ts';
import {
  type Arrival,
  clientSecretOf,
  isAtDomain,
  lineOf,
  type Protocol,
  providerRefusal,
  requireFields,
} from './protocol.ts';

const PATIENCE_MS = 30_000;

const grant = z
  .object({ access_token: z.string(), error: z.string(), error_description: z.string() })
  .partial();
const account = z.object({ id: z.int(), login: z.string(), name: z.string().nullish() });
const addresses = z.array(
  z.object({ email: z.string().toLowerCase(), verified: z.boolean(), primary: z.boolean() }),
);
const organisations = z.array(z.object({ login: z.string().toLowerCase() }));

export function github(platform: Platform): Protocol {
  const site = new Site(platform.config);

  return {
    async issuerOf(wanted): Promise<string> {
      requireFields(wanted, 'clientId', 'clientSecret');
      return site.url;
    },

    async departureUrl({ provider, redirectUri, state, verifier }): Promise<string> {
      // Another host's account numbers are other people's.
      if (provider.issuer !== site.url)
        throw new AetherError('conflict', `${provider.name} is for ${provider.issuer}, not ${site.url}.`, {
          remedy: 'An admin should add it again, or restore AETHER_GITHUB_URL.',
        });
      const query = new URLSearchParams({
        client_id: provider.client_id,
        redirect_uri: redirectUri,
        scope: 'user:email read:org',
        state,
        code_challenge: createHash('sha256').update(verifier).digest('base64url'),
        code_challenge_method: 'S256',
      });
      return `${site.url}/login/oauth/authorize?${query}`;
    },

    async identify(arrival) {
      const signal = AbortSignal.timeout(PATIENCE_MS);
      const token = await redeem(platform, arrival, signal);
      const api = new GitHubApi({ platform, site }, { token, signal });
      const [{ body: user }, emails, orgs] = await Promise.all([
        api.get('/user', account),
        api.list('/user/emails', addresses),
        api.list('/user/orgs', organisations),
      ]);
      const verified = emails.filter((each) => each.verified);
      const members = await platform.store.db
        .selectFrom('members')
        .innerJoin('users', 'users.id', 'user_id')
        .select('email')
        .where('org_id', 'in', arrival.orgIds)
        .where('email', 'in', ['', ...verified.map((each) => each.email)])
        .orderBy('joined_at')
        .execute();
      const { email } =
        members[0] ??
        verified.find((each) => isAtDomain(each.email, arrival.domains)) ??
        verified.find((each) => each.primary) ??
        verified[0] ??
        {};
      return {
        subject: String(user.id),
        name: lineOf(user.name) || user.login,
        label: user.login,
        email,
        verified: email !== undefined,
        github: { login: user.login.toLowerCase(), orgs: orgs.map(({ login }) => login) },
      };
    },
  };
}

async function redeem(platform: Platform, arrival: Arrival, signal: AbortSignal): Promise<string> {
  const { provider, query } = arrival;
  if (query.has('error'))
    throw providerRefusal(provider.name, query.get('error'), query.get('error_description'));
  // The host is the choice of whoever runs the server.
  const fetch = guardedFetch(platform.guard, { platformAdmin: true });
  const response = await fetch(`${provider.issuer}/login/oauth/access_token`, {
    method: 'POST',
    headers: { accept: 'application/json', 'user-agent': 'Aether' },
    body: new URLSearchParams({
      client_id: provider.client_id,
      client_secret: clientSecretOf(platform, provider),
      code: query.get('code') ?? '',
      code_verifier: arrival.verifier,
      redirect_uri: arrival.redirectUri,
    }),
    signal,
  }).catch((error: unknown) => {
    if (!signal.aborted) throw error;
    throw new AetherError('timed_out', `${provider.name} did not answer in time.`, { remedy: 'Try again.' });
  });
  // Its refusals have status 200 too.
  const answer = grant.safeParse(await response.json().catch(() => undefined)).data;
  if (answer?.access_token) return answer.access_token;
  throw providerRefusal(
    provider.name,
    answer?.error ?? `status ${response.status}`,
    answer?.error_description,
  );
}
