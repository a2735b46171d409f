// What the three kinds of provider have in common.
import { AetherError } from '../../common/errors.ts';
import { MAX_NAME_LENGTH } from '../../common/operations/fields.ts';
import type { NewProvider } from '../../common/operations/sso.ts';
import type { Author, Peer, Platform } from '../platform/index.ts';
import type { ProviderRow } from './tables.ts';

/** Who a provider says that someone is. */
export interface Person {
  subject: string;
  name: string;
  /** Their address or login there. */
  label: string;
  email?: string | undefined;
  verified: boolean;
  /** Undefined if the provider's list is cut short or unreadable. */
  groups?: string[] | undefined;
  /** In lower case. */
  github?: { login: string; orgs: string[] };
}

export interface Trip {
  provider: ProviderRow;
  redirectUri: string;
  state: string;
  nonce: string;
  /** PKCE's. */
  verifier: string;
}

export interface Arrival extends Trip {
  query: URLSearchParams;
  peer: Peer | undefined;
  /** Of several addresses, a member's of these orgs is preferred, and then one at these domains. */
  orgIds: string[];
  domains: string[];
  wantsGroups: boolean;
}

export interface Protocol {
  /** Checks what can be checked of a new provider, and gives its issuer. */
  issuerOf(wanted: NewProvider, author: Author): Promise<string>;
  departureUrl(trip: Trip): Promise<string>;
  identify(arrival: Arrival): Promise<Person>;
}

export function clientSecretOf({ secrets }: Platform, provider: ProviderRow): string {
  return secrets.open(provider.sealed_secret, provider.id);
}

export function requireFields(wanted: NewProvider, ...fields: (keyof NewProvider)[]): void {
  const missing = fields.find((field) => !wanted[field]);
  if (missing) throw new AetherError('invalid_input', `${missing}: is required for this kind of provider.`);
}

/** A provider's text, as one short line. */
export function lineOf(text: unknown): string {
  if (typeof text !== 'string') return '';
  return text
    .replace(/\p{Cc}+/gu, ' ')
    .trim()
    .slice(0, MAX_NAME_LENGTH);
}

export function vouchedAddressOf({ email, verified }: Person): string | undefined {
  return verified ? email : undefined;
}

export function isAtDomain(email: string, domains: string[]): boolean {
  return domains.includes(email.slice(email.lastIndexOf('@') + 1));
}

/** For OAuth's `error` and `error_description`. */
export function providerRefusal(name: string, code: unknown, description: unknown): AetherError {
  const said = [lineOf(code), lineOf(description).replace(/\.$/, '')].filter(Boolean).join(': ');
  if (code === 'access_denied')
    return new AetherError('forbidden', `${name} did not allow the sign-in (${said}).`, {
      remedy: 'Try again and accept, or ask its admin to give you access to Aether.',
    });
  return new AetherError('connection_failed', `${name} refused the sign-in (${said}).`, {
    remedy: "Try again. If it stays so, an admin should check the provider's client id, secret and scopes.",
  });
}
