import * as client from 'openid-client';
import { AetherError, messageOf } from '../../common/errors.ts';
import { type Author, boundedAnswer, guardedFetch, type Platform } from '../platform/index.ts';
import { personOf } from './claims.ts';
import { clientSecretOf, lineOf, type Protocol, providerRefusal, requireFields } from './protocol.ts';
import type { ProviderRow } from './tables.ts';

const PATIENCE_SECONDS = 15;
const MOST_ANSWER_BYTES = 2 ** 20;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

interface Registration {
  issuer: string;
  clientId: string;
  clientSecret: string;
  author: Author;
}

export function oidc(platform: Platform): Protocol {
  const configurationOf = (provider: ProviderRow): Promise<client.Configuration> =>
    discover(platform, {
      issuer: provider.issuer,
      clientId: provider.client_id,
      clientSecret: clientSecretOf(platform, provider),
      author: { platformAdmin: provider.by_platform_admin === 1 },
    });

  return {
    issuerOf: (wanted, author) =>
      explaining(wanted.name, async () => {
        requireFields(wanted, 'issuer', 'clientId', 'clientSecret');
        const configuration = await discover(platform, {
          ...(wanted as Omit<Registration, 'author'>),
          author,
        });
        const { issuer } = configuration.serverMetadata();
        if (!issuer.includes('{')) return issuer;
        throw new AetherError('invalid_input', 'issuer: stands for many tenants.', {
          remedy: "Give the address that has your own tenant's id in it.",
        });
      }),

    departureUrl: ({ provider, redirectUri, state, nonce, verifier }) =>
      explaining(provider.name, async () => {
        const scopes = new Set(['openid', 'email', 'profile', ...provider.scopes.split(' ').filter(Boolean)]);
        return client.buildAuthorizationUrl(await configurationOf(provider), {
          redirect_uri: redirectUri,
          scope: [...scopes].join(' '),
          state,
          nonce,
          code_challenge: await client.calculatePKCECodeChallenge(verifier),
          code_challenge_method: 'S256',
        }).href;
      }),

    identify: ({ provider, redirectUri, query, state, nonce, verifier, wantsGroups }) =>
      explaining(provider.name, async () => {
        const configuration = await configurationOf(provider);
        const tokens = await client.authorizationCodeGrant(
          configuration,
          new URL(`${redirectUri}?${query}`),
          {
            expectedState: state,
            expectedNonce: nonce,
            pkceCodeVerifier: verifier,
          },
        );
        const token = tokens.claims() as client.IDToken;
        const person = personOf(token, {}, provider.groups_claim);
        const isWhole = person.verified && token.name && (person.groups?.length || !wantsGroups);
        if (isWhole || !configuration.serverMetadata().userinfo_endpoint) return person;
        const userInfo = await client.fetchUserInfo(configuration, tokens.access_token, token.sub);
        return personOf(token, userInfo, provider.groups_claim);
      }),
  };
}

function discover({ guard }: Platform, registration: Registration): Promise<client.Configuration> {
  const { clientId, clientSecret, author } = registration;
  // Given the document's own address, the library would believe whatever issuer that names.
  const issuer = new URL(registration.issuer.replace(/\/\.well-known\/.*/, ''));
  const isPlain = issuer.protocol === 'http:';
  if (isPlain && !author.platformAdmin && !LOOPBACK.test(issuer.hostname))
    throw new AetherError('invalid_input', 'issuer: must begin with https://.');
  const fetch = guardedFetch(guard, author);
  return client.discovery(issuer, clientId, undefined, authentication(clientSecret), {
    [client.customFetch]: async (url, options) => bounded(await fetch(url, options as RequestInit)),
    execute: [client.enableNonRepudiationChecks, ...(isPlain ? [client.allowInsecureRequests] : [])],
    timeout: PATIENCE_SECONDS,
  });
}

/** In the body where that is offered: providers disagree on how a Basic header's parts are escaped. */
function authentication(secret: string): client.ClientAuth {
  return (server, ...rest) => {
    const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    return (takesPost ? client.ClientSecretPost : client.ClientSecretBasic)(secret)(server, ...rest);
  };
}

function bounded(response: Response): Response {
  return boundedAnswer(response, MOST_ANSWER_BYTES, () => new Error('its answer is larger than 1 MiB'));
}

async function explaining<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw failureOf(name, error);
  }
}

function failureOf(name: string, error: unknown): AetherError {
  if (error instanceof client.AuthorizationResponseError || error instanceof client.ResponseBodyError)
    return providerRefusal(name, error.error, error.error_description);
  if (error instanceof client.WWWAuthenticateChallengeError) {
    const said = error.cause[0]?.parameters;
    return providerRefusal(name, said?.error ?? `status ${error.status}`, said?.error_description);
  }
  // The library wraps what it meets, and the innermost error says most.
  let inner = error;
  while (!(inner instanceof AetherError) && inner instanceof Error && inner.cause instanceof Error)
    inner = inner.cause;
  if (inner instanceof AetherError) return inner;
  const { cause } = inner as { cause?: unknown };
  const status = cause instanceof Response ? ` (status ${cause.status})` : '';
  return new AetherError(
    'connection_failed',
    `${name} did not answer as an OpenID provider should: ${lineOf(messageOf(inner))}${status}.`,
    { remedy: "An admin should check the provider's issuer address, and this server's clock.", cause: error },
  );
}
